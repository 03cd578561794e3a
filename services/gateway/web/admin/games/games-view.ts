import type { GameSummary } from '#client';
import { el, fill, setText } from '../../shell/dom';
import { formatNumber } from '../../shell/format';
import { client } from '../../shell/server';
import { runsAddress } from '../addresses';
import { actions, field } from '../ui/forms';
import { facts, note, page, panel, usersText } from '../ui/layout';
import { loading } from '../ui/loading';
import { modesLike, SHOWN_MODES } from './game-picker';

export function gamesView(): HTMLElement {
  return page('Games', loading(async () => (await client.games()).games.map(gameCard)).element);
}

function gameCard(game: GameSummary): HTMLElement {
  const { slug, rulesVersion, minRulesVersion, modes } = game;
  const older = minRulesVersion < rulesVersion ? `, accepted from ${minRulesVersion}` : '';
  return panel(
    game.name,
    facts([
      ['Slug', el('code', {}, slug)],
      ['Rules version', `${rulesVersion}${older}`],
      ['Ranks first', game.lowerIsBetter ? 'the lowest score' : 'the highest score'],
      ['Modes', modes.length > 0 ? formatNumber(modes.length) : 'none'],
    ]),
    modes.length > 0 && modeList(game),
    actions(
      el('a', { class: 'button', href: runsAddress({ game: slug }) }, 'Runs'),
      el('a', { class: 'button', href: game.pageUrl ?? `/games/${slug}` }, 'Public page'),
    ),
  );
}

function modeList({ slug: game, modes }: GameSummary): HTMLElement {
  const sought = el('input', { type: 'search' });
  const list = el('ul', { class: 'modes', 'aria-label': 'Modes' });
  const rest = note();
  const item = (mode: string): HTMLElement =>
    el('li', {}, el('a', { href: runsAddress({ game, mode }) }, usersText(mode)));

  function draw(): void {
    const matches = modesLike(modes, sought.value);
    fill(list, ...matches.slice(0, SHOWN_MODES).map(item));
    const hidden = matches.length - SHOWN_MODES;
    if (matches.length === 0) setText(rest, 'No mode matches.');
    else setText(rest, hidden > 0 ? `And ${formatNumber(hidden)} more. Type to narrow them.` : '');
  }
  sought.oninput = draw;
  draw();
  const finder = modes.length > SHOWN_MODES && field('Find a mode', sought);
  return el('div', { class: 'stack' }, finder, list, rest);
}
