import { Injectable } from '@nestjs/common';
import { Catalogue, isMode } from '#catalogue';
import {
  LIMITS,
  modeDataStream,
  modeStream,
  type BodyOf,
  type FoundMode,
  type ModeList,
  type ModeRef,
} from '#contracts';
import { modeDecider, modeSearchKey } from '#domain';
import { CommandHandler } from '#event-store';
import { containing } from '#postgres';
import { Tables } from '../log/tables';

/** A game's modes: those that it ships with, and those that the log holds. None is kept in memory. */
@Injectable()
export class Modes {
  constructor(
    private readonly handler: CommandHandler,
    private readonly catalogue: Catalogue,
    private readonly tables: Tables,
  ) {}

  /** A published mode keeps its data, even if the game later ships with its name. */
  async find({ game, mode }: ModeRef): Promise<FoundMode | null> {
    if (!this.catalogue.find(game)?.modes) return null;
    const { found } = (await this.handler.load(modeDecider, () => [modeStream({ game, mode })]))
      .state;
    if (!this.catalogue.hasMode(game, mode)) return found ?? null;
    return { mode, name: mode, retired: false, hash: found?.hash, published: false };
  }

  /** The first of them that does not exist or, for `tickets`, is retired. */
  async unknown(
    game: string,
    modes: readonly string[],
    need?: 'tickets',
  ): Promise<string | undefined> {
    // Postgres refuses some text that no mode can hold.
    const odd = modes.find((mode) => !isMode(mode));
    if (odd !== undefined) return odd;
    const found = await Promise.all(modes.map((mode) => this.find({ game, mode })));
    return modes.find((_, index) => !found[index] || (need && found[index].retired));
  }

  async dataOf(hash: string): Promise<string | null> {
    return (await this.handler.load(modeDecider, () => [modeDataStream(hash)])).state.json ?? null;
  }

  /** The first of those that are not retired. */
  async names(game: string, limit: number): Promise<string[]> {
    return (await this.list({ game, limit })).modes.map(({ mode }) => mode);
  }

  /** A cursor counts through the shipped modes, and then goes on by position in the log. */
  async list(asked: BodyOf<'run-ticket.list-modes'>): Promise<ModeList> {
    const { game, q = '', retired = false, limit = LIMITS.topRows, after = 0 } = asked;
    const shipped = this.catalogue.find(game)?.modes ?? [];
    const sought = modeSearchKey(q);
    const own = (retired ? [] : shipped)
      .map((mode, index) => ({ mode, name: mode, place: index + 1 }))
      .filter(
        ({ mode, place }) => place > after && (!sought || modeSearchKey(mode).includes(sought)),
      );
    const published = await this.tables.query(({ mode }) =>
      mode.findMany({
        where: {
          ...{ game, retired, position: { gt: after - shipped.length } },
          search: sought ? containing(sought) : undefined,
        },
        orderBy: { position: 'asc' },
        take: limit + 1,
      }),
    );
    const all = [
      ...own,
      ...published.map((row) => ({ ...row, place: shipped.length + Number(row.position) })),
    ];
    const page = all
      .slice(0, limit)
      .filter(({ mode, place }) => place <= shipped.length || !this.catalogue.hasMode(game, mode));
    return {
      modes: page.map(({ mode, name }) => ({ mode, name, retired })),
      nextCursor: all.length > limit ? String(all[limit - 1].place) : null,
    };
  }
}
