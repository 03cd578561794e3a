/** An account by its id, or else the anonymous player of a name. */
export interface Who {
  name: string;
  playerId?: string | null;
}

export function playerQuery({ name, playerId }: Who): { playerId: string } | { name: string } {
  return playerId ? { playerId } : { name };
}

export function playerUrl(who: Who): string {
  return `/players?${new URLSearchParams(playerQuery(who))}`;
}

export function runUrl(runId: string): string {
  return `/runs/${encodeURIComponent(runId)}`;
}

/** The board of a game that has no page of its own. */
export function boardUrl(game: string, mode?: string): string {
  const query = mode === undefined ? '' : `?${new URLSearchParams({ mode })}`;
  return `/games/${encodeURIComponent(game)}${query}`;
}
