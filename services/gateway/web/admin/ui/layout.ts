import { type Child, el, fill } from '../../shell/dom';
import { formatNumber } from '../../shell/format';

export const page = (title: string, ...children: Child[]): HTMLElement =>
  el('div', { class: 'stack' }, el('h1', {}, title), ...children);

export const panel = (title: string, ...children: Child[]): HTMLElement =>
  el('section', { class: 'panel stack', 'aria-label': title }, el('h2', {}, title), ...children);

export const note = (...children: Child[]): HTMLElement => el('p', { class: 'muted' }, ...children);

export const badge = (text: string, tone?: 'good' | 'warn' | 'bad'): HTMLElement =>
  el('span', { class: `badge ${tone ?? ''}` }, text);

/** Isolated, so that right-to-left text in a name or a reason cannot reorder what is around it. */
export const usersText = (text: string): HTMLElement => el('bdi', {}, text);

export const facts = (entries: ([string, Child] | false)[]): HTMLElement =>
  el(
    'dl',
    { class: 'facts' },
    ...entries
      .filter((entry) => entry !== false)
      .map(([name, value]) => el('div', {}, el('dt', {}, name), el('dd', {}, value))),
  );

/** In UTC, as the boards' periods are. */
export const moment = (at: string): HTMLElement =>
  el('time', { datetime: at, title: at }, `${at.slice(0, 10)} ${at.slice(11, 19)} UTC`);

/** A part of a page that stays folded until it is wanted. */
export const foldedPanel = (title: string, content: Child): HTMLDetailsElement =>
  el('details', { class: 'panel folded' }, el('summary', {}, title), content);

export const progress = (label: string, value: number, max: number): HTMLElement =>
  el('progress', { 'aria-label': label, value, max: max || 1 });

/** For what is drawn anew every second: an unchanged element keeps its focus and its selection. */
export function refill(parent: Element, content: Element): void {
  if (!parent.firstChild?.isEqualNode(content)) fill(parent, content);
}

/** `1 run`, `1,200 runs`. */
export const countOf = (count: number, noun: string, plural = `${noun}s`): string =>
  `${formatNumber(count)} ${count === 1 ? noun : plural}`;

export function formatSpan(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 120_000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 7_200_000 ? `${Math.round(ms / 60_000)} min` : `${Math.round(ms / 3_600_000)} h`;
}
