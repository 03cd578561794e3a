import { button, byId, download, el, fill } from '../shell/dom';
import { formatNumber, formatTime } from '../shell/format';
import { boardUrl } from '../shell/links';
import { playerLink } from '../shell/player-link';
import { client } from '../shell/server';
import type { FoundRun } from './lookup';

/** A log can be megabytes long. */
const SHOWN_LOG_LENGTH = 2000;

/** For a run that this page cannot play: what is known of it, and its log. */
export async function showFacts(found: FoundRun, why: string): Promise<void> {
  const { runId, replay, player, standing, details } = found;
  const { game: slug, mode, rulesVersion, seed, log, durationMs, verifiedScore } = replay;
  // The slug will do for a name, and a game that is no longer loaded has no board to link to.
  const list = await client.games().catch(() => undefined);
  const game = list?.games.find((each) => each.slug === slug);
  const facts = [
    ['Game', game?.name ?? slug],
    ['Mode', mode],
    ['Score', verifiedScore === null ? undefined : formatNumber(verifiedScore)],
    ['Standing', standing],
    ['Length', durationMs > 0 ? formatTime(durationMs) : undefined],
    ['Seed', seed],
    ['Rules version', rulesVersion],
    ...Object.entries(details),
  ].filter(([, value]) => value !== undefined);

  document.title = `${player.name} · ${game?.name ?? slug} run · Replayboard`;
  fill(
    byId('facts'),
    el('h1', {}, playerLink(player)),
    el('p', { class: 'muted' }, why),
    el(
      'dl',
      { class: 'panel' },
      ...facts.flatMap(([name, value]) => [
        el('dt', {}, name),
        el('dd', {}, typeof value === 'object' ? JSON.stringify(value) : String(value)),
      ]),
    ),
    el('h2', { class: 'label' }, 'Log'),
    el(
      'pre',
      { class: 'panel', tabindex: 0 },
      log.length > SHOWN_LOG_LENGTH ? `${log.slice(0, SHOWN_LOG_LENGTH)}…` : log,
    ),
    el(
      'div',
      { class: 'actions' },
      button('Download the log', () => download(`${slug}-${runId}.log`, log), { class: 'primary' }),
      button('Download as JSON', () => download(`${slug}-${runId}.json`, JSON.stringify(replay))),
      game &&
        el('a', { class: 'button', href: game.pageUrl ?? boardUrl(slug, mode) }, 'See the board'),
    ),
  );
  byId('waiting').hidden = true;
  byId('facts').hidden = false;
}
