import type { Row } from '#client';
import { visitor } from '../account/visitor';
import { el, fill } from '../shell/dom';
import { formatNumber, formatProgress } from '../shell/format';
import { playerUrl, runUrl } from '../shell/links';
import { kindMark, playerLink, playerName } from '../shell/player-link';

const PLACES = [1, 2, 3];

/** Close to the server's idea of one name in two spellings, and good enough to match rows by. */
export function foldName(name: string): string {
  return name.normalize('NFKC').toLowerCase().trim().replace(/\s+/g, ' ');
}

export function podiumSteps(podium: Row[]): HTMLElement[] {
  return PLACES.map((place) => {
    const row = podium[place - 1];
    const plinth = el('span', { class: 'plinth' }, place);
    if (!row) return el('li', {}, el('span', { class: 'muted' }, 'Vacant'), plinth);
    return el('li', {}, playerLink(row), runLink(row), plinth);
  });
}

/** The name leads to the player, and the score to the run. */
export function rowLine(row: Row): HTMLElement {
  const yours = isYours(row);
  const progress = formatProgress(row);
  return el(
    'li',
    { class: yours ? 'line you' : 'line' },
    el('span', { class: 'rank' }, formatNumber(row.rank)),
    el(
      'a',
      { class: 'who', href: playerUrl(row) },
      playerName(row),
      el('small', { class: 'name' }, yours && el('b', {}, 'you '), progress),
    ),
    runLink(row),
  );
}

export function legend(): HTMLElement {
  return el(
    'p',
    { class: 'legend' },
    kindMark('account'),
    ' account ',
    kindMark('anonymous'),
    ' anonymous',
  );
}

export function runLink({ id, score }: Pick<Row, 'id' | 'score'>): HTMLElement {
  return el(
    'a',
    { class: 'run', href: runUrl(id), title: 'See this run' },
    el('strong', {}, formatNumber(score)),
  );
}

/** Leaves a list alone if nothing has changed, and otherwise keeps the focus on the same link. */
export function refill(list: HTMLElement, items: HTMLElement[]): void {
  const same = (item: HTMLElement, index: number): boolean =>
    item.isEqualNode(list.children[index]);
  if (items.length === list.children.length && items.every(same)) return;
  const focused = list.querySelector<HTMLAnchorElement>('a:focus')?.href;
  fill(list, ...items);
  [...list.querySelectorAll('a')]
    .find(({ href }) => href === focused)
    ?.focus({ preventScroll: true });
}

function isYours(row: Row): boolean {
  const you = visitor();
  if (!you) return false;
  if (you.playerId || row.playerId) return you.playerId === row.playerId;
  return foldName(you.name) === foldName(row.name);
}
