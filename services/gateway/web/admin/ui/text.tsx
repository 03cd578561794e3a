import type { VNode } from 'preact';
import type { Children } from './layout';

/** Isolated, so that right-to-left text in a name or a reason cannot reorder what is around it. */
export const usersText = (text: string): VNode => <bdi>{text}</bdi>;

export const link = (href: string, label: Children, style?: string): VNode => (
  <a href={href} class={style}>
    {label}
  </a>
);

/** By default in UTC, as the log's times are. */
export const moment = (at: string, text = `${at.slice(0, 10)} ${at.slice(11, 19)} UTC`): VNode => (
  <time dateTime={at} title={at}>
    {text}
  </time>
);

export const progress = (label: string, value: number, max: number): VNode => (
  <progress aria-label={label} value={value} max={max || 1} />
);

export const shortId = (id: string): string => id.slice(0, 8);

export function formatSpan(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 120_000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 7_200_000 ? `${Math.round(ms / 60_000)} min` : `${Math.round(ms / 3_600_000)} h`;
}
