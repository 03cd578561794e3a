// Keeps a copy of a game's all-time board, from one snapshot and then the feed.
import type { Client, FeedEvent, SnapshotRow } from 'replayboard-client';

type Place = Pick<SnapshotRow, 'id' | 'playerKey' | 'score' | 'tieBreak' | 'submittedPosition'>;

/** Outlasts a restart of the server, or a rate limit. */
const PATIENTLY = { retryForMs: 120_000 };

export class Mirror {
  #client: Client;
  #board: { game: string; mode?: string; rulesVersion?: number };
  #places = new Map<string, Place>();
  #sign = 1;
  /** Where to read on. Unset, a new snapshot is due. */
  #after: string | number | undefined;

  /** The client needs a viewer's token. */
  constructor(client: Client, board: { game: string; mode?: string }) {
    this.#client = client;
    this.#board = { ...board };
  }

  /** Best first. With `per: 'player'`, only each player's best. */
  rows(per: 'run' | 'player' = 'run'): { id: string; score: number; rank: number }[] {
    const seen = new Set<string>();
    return [...this.#places.values()]
      .sort(
        (a, b) =>
          this.#sign * (b.score - a.score) ||
          b.tieBreak - a.tieBreak ||
          a.submittedPosition - b.submittedPosition,
      )
      .filter(({ playerKey }) => per === 'run' || (!seen.has(playerKey) && seen.add(playerKey)))
      .map(({ id, score }, index) => ({ id, score, rank: index + 1 }));
  }

  /** Catches up with the server. If nothing has happened, it waits up to `wait` seconds for news. */
  async update(wait = 0): Promise<void> {
    for (; ; wait = 0) {
      if (this.#after === undefined) [this.#after, wait] = [await this.#takeSnapshot(), 0];
      try {
        const { events, next } = await this.#client.admin.feed.page(
          { after: this.#after, wait },
          PATIENTLY,
        );
        this.#after = events.every((event) => this.#apply(event)) ? next : undefined;
        if (events.length === 0) return;
      } catch (error) {
        if ((error as { code?: string }).code !== 'log_restored') throw error;
        this.#after = undefined;
      }
    }
  }

  async #takeSnapshot(): Promise<number> {
    const { games } = await this.#client.games(PATIENTLY);
    const game = games.find(({ slug }) => slug === this.#board.game);
    this.#sign = game?.lowerIsBetter ? -1 : 1;
    this.#board.rulesVersion = game?.rulesVersion;
    const { position, rows } = await this.#client.snapshot(this.#board, PATIENTLY);
    const places = new Map<string, Place>();
    for await (const row of rows) places.set(row.id, row);
    this.#places = places;
    return position;
  }

  /** False if the event does not say enough, so that a new snapshot is due. */
  #apply({ type, data }: FeedEvent): boolean {
    switch (type) {
      case 'run.verified':
      case 'run.rescored':
      case 'run.disqualified':
      case 'run.reinstated': {
        const { runId: id, game, mode, rulesVersion, listed, score, tieBreak } = data;
        if (game !== this.#board.game || mode !== this.#board.mode) return true;
        // New rules have come, or this is a mode whose board several versions share.
        if (rulesVersion !== this.#board.rulesVersion) return false;
        if (listed) this.#places.set(id, { ...data, id, score: score!, tieBreak: tieBreak! });
        else this.#places.delete(id);
        return true;
      }
      case 'player.banned':
        for (const { id, playerKey } of this.#places.values())
          if (playerKey === data.playerKey) this.#places.delete(id);
        return true;
      case 'player.erased':
        for (const id of data.runIds) this.#places.delete(id);
        return true;
      case 'player.unbanned':
        return false;
      default:
        return true;
    }
  }
}
