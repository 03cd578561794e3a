import { el } from './dom';
import { playerUrl, type Who } from './links';

/** Drawn and not written, so that no name can imitate it. */
export function kindMark(kind: 'account' | 'anonymous'): HTMLElement {
  return el('span', { class: `mark ${kind}`, role: 'img', title: kind, 'aria-label': kind });
}

export function playerName({ name, playerId }: Who): HTMLElement {
  const mark = kindMark(playerId ? 'account' : 'anonymous');
  return el('span', { class: 'player' }, mark, el('bdi', { class: 'name' }, name));
}

export function playerLink(who: Who): HTMLElement {
  return el('a', { href: playerUrl(who) }, playerName(who));
}
