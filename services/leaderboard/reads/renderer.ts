import { Injectable } from '@nestjs/common';
import { LIMITS } from '#contracts';
import { Unavailable } from '#messaging';
import { Projector } from '../projection/projector';
import type { Rankings } from '../projection/rankings';
import { Store } from '../projection/store';
import type { Board } from '../ranking/board';
import type { RankIndex } from '../ranking/rank-index';

/** Consecutive rows of a board. Its JSON text can be had once the renderer has their listings. */
export interface Rows {
  slots: number[];
  json(): string;
}

/** One look at the rankings. All that is picked through it is of the same instant. */
export class View {
  /** By submission position; undefined while only Postgres has it. */
  readonly listings = new Map<number, string | undefined>();

  constructor(readonly rankings: Rankings) {}

  rows(board: Board, index: RankIndex, start: number, end: number): Rows {
    const slots = index.slice(start, end);
    const positions = slots.map((slot) => board.table.position[slot]);
    for (const position of positions) this.listings.set(position, this.inMemory(position));
    const row = (position: number, offset: number): string =>
      `{"rank":${start + offset + 1},${this.listings.get(position)!.slice(1)}`;
    return { slots, json: () => `[${positions.map(row).join()}]` };
  }

  podium(board: Board): Rows {
    return this.rows(board, board.player, 0, LIMITS.podiumRows);
  }

  private inMemory(position: number): string | undefined {
    const cached = this.rankings.listings.get(position);
    if (cached) return cached;
    const listing = this.rankings.recentVerdict(position)?.listing;
    if (!listing) return undefined;
    const text = JSON.stringify(listing);
    this.rankings.listings.set(position, text);
    return text;
  }
}

const TRIES = 5;

/** Memory knows the order of runs, and Postgres what they look like. This joins the two. */
@Injectable()
export class Renderer {
  constructor(
    private readonly projector: Projector,
    private readonly store: Store,
  ) {}

  /**
   * `pick` chooses rows and returns a function that prints them, which is called after one query for
   * all the listings that memory lacks. `keep` is for rows that are likely to be asked for again.
   */
  async render<T>(pick: (view: View) => () => T, { keep }: { keep: boolean }): Promise<T> {
    for (let tries = 0; tries < TRIES; tries++) {
      const view = new View(this.projector.rankings);
      const print = pick(view);
      if (await this.complete(view, keep)) return print();
      await this.projector.freshen();
    }
    throw new Unavailable('the boards are changing too fast to be read');
  }

  /** False if Postgres has a newer verdict for one of the rows than the view ranked it by. */
  private async complete({ rankings, listings }: View, keep: boolean): Promise<boolean> {
    const missing: number[] = [];
    for (const [position, listing] of listings) if (!listing) missing.push(position);
    if (missing.length === 0) return true;

    const { position: viewed, replacements } = rankings;
    const stored = await this.store.listings(missing);
    if (stored.length < missing.length)
      throw new Unavailable('the projections lack a listed run; rebuild them');
    for (const { position, verdictPosition, listing } of stored) {
      if (!listing || verdictPosition > viewed) return false;
      listings.set(position, listing);
      if (keep && replacements === rankings.replacements) rankings.listings.set(position, listing);
    }
    return true;
  }
}
