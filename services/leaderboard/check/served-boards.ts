import { Injectable, type Type } from '@nestjs/common';
import { ModuleRef } from '@nestjs/core';
import { accountKey, LIMITS, type Board, type BoardScope, type Per, type Row } from '#contracts';
import { LogReader } from '#event-store';
import { Unavailable } from '#messaging';
import { playerKey } from '#names';
import { Database } from '#postgres';
import { Projector } from '../projections/projector';
import { BoardPages } from '../reads/board-pages';
import { RunStandings } from '../reads/run-standings';
import { Movements } from './movements';
import type { BoardName, Place } from './places';
import type { SortedRow } from './sorted-log';

export interface ServedPage {
  rows: (Place & { rank: number })[];
  podium: Place[];
  total: number;
  nextCursor: string | null;
}

/** This replica's boards, read as the gateway's requests read them. */
@Injectable()
export class ServedBoards {
  constructor(
    private readonly modules: ModuleRef,
    private readonly reader: LogReader,
    private readonly database: Database,
  ) {}

  /** Waits until the boards and their tables have the whole log, and notes changes from there on. */
  async settle(): Promise<{ head: number; movements: Movements }> {
    const head = await this.reader.head();
    if (!(await this.get(Projector).reached(head))) {
      throw new Unavailable('the boards are catching up');
    }
    return { head, movements: new Movements(this.reader, this.database, head) };
  }

  async page(board: BoardName, per: Per, cursor?: string): Promise<ServedPage> {
    const query = { per, cursor, limit: LIMITS.pageRows, ...scopeOf(board) };
    const [answer] = await this.get(BoardPages).boards([query]);
    if (!answer.ok) throw new Error(`a board that the log has was refused: ${answer.reason}`);
    const page = JSON.parse(answer.value!.json) as Board;
    const { scores, podium, total, nextCursor } = page;
    return { rows: scores.map(placeOf), podium: podium.map(placeOf), total, nextCursor };
  }

  /** Those of the runs that have a rank, in its order. It reaches rows that no first page shows. */
  async ranked(runs: SortedRow[], head: number): Promise<Place[]> {
    if (runs.length === 0) return [];
    const positions = runs.map(({ position }) => ({ position, latest: Math.max(position, head) }));
    const standings = await this.get(RunStandings).of(positions, false);
    return standings.runs
      .flatMap((run) => ('standing' in run && run.standing.rank ? [run.standing.entry as Row] : []))
      .map(placeOf)
      .sort((a, b) => a.rank - b.rank);
  }

  private get<T>(provider: Type<T>): T {
    return this.modules.get(provider, { strict: false });
  }
}

function scopeOf({ game, version, mode, kind, title }: BoardName): BoardScope {
  const course = { game, rulesVersion: version, mode: mode || undefined };
  switch (kind) {
    case 'all':
      return { window: 'all', ...course };
    case 'pace':
      return { window: 'all', pace: 'live', ...course };
    case 'country':
    case 'team':
      return { window: 'all', [kind]: title, ...course };
    case 'round': {
      const [competition, round] = title.split('/');
      return { window: 'all', competition, round: Number(round) };
    }
    default:
      return { window: kind, period: title, ...course };
  }
}

function placeOf({ id, name, playerId, score, rank }: Row): Place & { rank: number } {
  const player = playerId ? accountKey(playerId) : playerKey(name);
  return { runId: id, name, player, score, rank };
}
