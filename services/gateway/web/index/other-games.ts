import type { GameSummary } from '#client';
import { byId, el, setText } from '../shell/dom';
import { formatCount, formatNumber } from '../shell/format';
import { boardUrl } from '../shell/links';
import { client, explain, patiently } from '../shell/server';

const LISTED_MODES = 8;

/** Adds a card for each loaded game that the page's markup has no poster for. */
export async function listOtherGames(): Promise<void> {
  const say = (words: string): void => setText(byId('games-note'), words);
  try {
    const { games } = await client.games(patiently(say));
    byId('games').append(...games.filter(({ pageUrl }) => pageUrl === null).map(card));
    say('');
  } catch (error) {
    say(`This server’s other games could not be listed. ${explain(error)}`);
  }
}

function card({ slug, name, description, modes, lowerIsBetter }: GameSummary): HTMLElement {
  const traits = [
    modes.length > 0 && formatCount(modes.length, 'mode'),
    lowerIsBetter ? 'lowest score wins' : 'highest score wins',
  ];
  const links = modes
    .slice(0, LISTED_MODES)
    .map((mode) => el('a', { class: 'button', href: boardUrl(slug, mode) }, mode));
  const unlisted = modes.length - links.length;
  return el(
    'section',
    { class: 'game other-game panel', 'aria-label': name },
    el('h2', {}, name),
    description && el('p', { class: 'muted' }, description),
    el('p', { class: 'label' }, traits.filter(Boolean).join(' · ')),
    links.length > 0 && el('div', { class: 'modes' }, ...links),
    unlisted > 0 && el('p', { class: 'muted' }, `And ${formatNumber(unlisted)} more.`),
    el('a', { class: 'button primary', href: boardUrl(slug) }, 'See the boards'),
  );
}
