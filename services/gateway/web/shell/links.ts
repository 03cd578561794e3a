/** Every script is in `assets/`, so this is right behind a proxy that adds a path. */
export const SITE = new URL('..', import.meta.url);

/** A path of this server, such as `/players`, as the browser must ask for it. */
export function siteUrl(path: string): string {
  return SITE.pathname + path.slice(1);
}

/** An account by its id, or else the anonymous player of a name. */
export interface Who {
  name: string;
  playerId?: string | null;
}

export function playerQuery({ name, playerId }: Who): { playerId: string } | { name: string } {
  return playerId ? { playerId } : { name };
}

export function playerUrl(who: Who): string {
  return siteUrl(`/players?${new URLSearchParams(playerQuery(who))}`);
}

export function runUrl(runId: string): string {
  return siteUrl(`/runs/${encodeURIComponent(runId)}`);
}

/** The board of a game that has no page of its own. */
export function boardUrl(game: string, mode?: string): string {
  const query = mode === undefined ? '' : `?${new URLSearchParams({ mode })}`;
  return siteUrl(`/games/${encodeURIComponent(game)}${query}`);
}
