import type { BoardFilter, ExportQuery } from '#client';
import type { Who } from '../../../../libs/kit/browser/visitor';

/** Every script is in `assets/`, so this is right behind a proxy that adds a path. */
export const SITE = new URL('..', import.meta.url);

/** A path of this server, such as `/players`, as the browser must ask for it. */
export function siteUrl(path: string): string {
  return SITE.pathname + path.slice(1);
}

export type { Who };

export function playerQuery({ name, playerId }: Who): { playerId: string } | { name: string } {
  return playerId ? { playerId } : { name };
}

export function playerUrl(who: Who): string {
  return siteUrl(`/players?${new URLSearchParams(playerQuery(who))}`);
}

export function runUrl(runId: string): string {
  return siteUrl(`/runs/${encodeURIComponent(runId)}`);
}

/** The page of any board. It names its pace, or the visitor's own choice would show another. */
export function boardUrl({ game = '', pace = 'open', ...rest }: ExportQuery): string {
  const { board, mode, rulesVersion, window, per, team, competition, round } = rest;
  const course = board ? { board } : { mode, rulesVersion };
  const query = competition ? { competition, round } : { ...course, window, per, team, pace };
  return `${gameUrl(game)}?${searchOf(query)}`;
}

/** The player's page, showing the runs that make up their sum on this board. */
export function sumUrl(who: Who, { board, window, period, pace, team }: BoardFilter): string {
  return `${playerUrl(who)}&${searchOf({ board, window, period, pace, team })}`;
}

const searchOf = (query: object): URLSearchParams =>
  new URLSearchParams(Object.entries(query).filter(([, value]) => value));

export function gameUrl(game: string): string {
  return siteUrl(`/games/${encodeURIComponent(game)}`);
}

/** The id or the slug that ends the page's path. */
export function pathEnd(): string {
  return location.pathname.split('/').findLast(Boolean) ?? '';
}
