import { findGame, findRules } from '#games';
import { showAccountLink } from '../account/account-link';
import { byId, fill, setText } from '../shell/dom';
import { formatNumber, formatProgress } from '../shell/format';
import { playerLink } from '../shell/player-link';
import { explain } from '../shell/server';
import { Deck } from './deck';
import { showFacts } from './facts';
import { type FoundRun, lookUp } from './lookup';
import { TAPES } from './tapes';

const say = (words: string): void => setText(byId('notice'), words);

async function show(found: FoundRun): Promise<void> {
  const { replay, player, standing } = found;
  const { game: slug, rulesVersion, seed, log, durationMs, verifiedScore } = replay;
  const game = findGame(slug);
  if (!game) return showFacts(found, 'This game has no page here, so the run cannot be watched.');
  const rules = findRules(slug, rulesVersion);
  const GameTape = TAPES[slug]?.[rulesVersion];
  if (!rules || !GameTape) {
    return showFacts(
      found,
      `This page cannot play version ${rulesVersion} of the rules of ${game.name}. Try reloading it.`,
    );
  }
  if (verifiedScore === null) return showFacts(found, 'The server has not given this run a score.');
  const { score, row } = rules.replay(seed, { log, durationMs });
  const agreed = score === verifiedScore;

  document.title = `${player.name} · ${game.name} replay · Replayboard`;
  document.body.dataset.game = slug;
  document.body.classList.add('stage');
  fill(byId('player'), playerLink(player));
  setText(byId('standing'), `${standing} · ${formatProgress(row)}`);
  setText(byId('server-score'), formatNumber(verifiedScore));
  setText(byId('browser-score'), formatNumber(score));
  setText(byId('agreement'), agreed ? '✓ The scores match.' : '✗ The scores differ.');
  byId('agreement').className = agreed ? 'good' : 'bad';
  setText(
    byId('source'),
    `Your browser has just replayed this run’s inputs on seed ${seed}, under version ${rulesVersion} of the rules.`,
  );
  Object.assign(byId('try'), { href: `/${slug}`, textContent: `Play ${game.name}` });
  byId('waiting').hidden = true;
  byId('theatre').hidden = false;
  new Deck(new GameTape(replay, byId('screen')));
}

/** Back and Forward can bring a page back from memory after its moderator has signed out. */
function forgetOnLeaving(): void {
  addEventListener('pagehide', () => {
    document.title = 'Replayboard';
    fill(document.body);
  });
  addEventListener('pageshow', ({ persisted }) => persisted && location.reload());
}

async function open(): Promise<void> {
  const found = await lookUp(location.pathname.split('/')[2], say);
  if (typeof found === 'string') return say(found);
  if (found.moderatorsOnly) forgetOnLeaving();
  await show(found);
}

showAccountLink();
open().catch((error: unknown) => say(explain(error)));
