import { randomUUID } from 'node:crypto';
import { Controller } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import {
  accept,
  FEED_LIMITS,
  LIMITS,
  refuse,
  type Answer,
  type BodyOf,
  type OpenedSnapshot,
  type SnapshotPiece,
} from '#contracts';
import { Answers, NatsTransport } from '#messaging';
import { Clock } from '#runtime';
import type { View } from '../boards/kind';
import { nextSlice, type RankIndex } from '../index/index';
import { Projector } from '../projections/projector';
import { History } from './history';

/** A board's order at one position. Only a row's name and details are read later, as it is printed. */
interface Frozen {
  view: View;
  index: RankIndex;
  rows: Uint32Array;
  scores: Float64Array;
  tieBreaks: Float64Array;
  keys: boolean;
}

const LET_GO = refuse('unavailable', 'The snapshot was read too slowly, and has been let go');

/** Whole boards, each as of one position, in pieces that fit a message. */
@Controller()
export class BoardSnapshots {
  private readonly holder = randomUUID();
  private made = 0;
  private readonly held = new LRUCache<number, Frozen>({
    maxSize: FEED_LIMITS.heldRows,
    sizeCalculation: ({ rows }) => Math.min(rows.length, FEED_LIMITS.heldRows),
    ttl: FEED_LIMITS.heldMs,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });

  constructor(
    private readonly projector: Projector,
    private readonly history: History,
    private readonly clock: Clock,
    transport: NatsTransport,
  ) {
    transport.wildcards = [this.holder];
  }

  @Answers('leaderboard.snapshot')
  async open({ keys, ...query }: BodyOf<'leaderboard.snapshot'>): Promise<Answer<OpenedSnapshot>> {
    for (const projection = await this.projector.fresh(); ; await nextSlice()) {
      const found = projection.rankings.find(query, this.clock.now());
      if (!found.ok) return found;
      const { course, period, per = query.per } = found.value;
      const opened = await found.value.read(async (view): Promise<OpenedSnapshot | undefined> => {
        // A ban of many runs is applied in slices, between which the board is at no position.
        if (projection.subscription.isHandling) return undefined;
        const { position } = projection;
        const [id, frozen] = [++this.made, freeze(view, view.rows[per], keys)];
        const first = await this.pieceOf(frozen, 0);
        const total = frozen.rows.length;
        if (first.next < total) this.held.set(id, frozen);
        const [window, name] = [period?.window ?? 'all', period?.name ?? null] as const;
        const board = { ...course, per, window, period: name };
        return { holder: this.holder, id, position, total, board, ...first };
      });
      if (opened) return accept(opened);
    }
  }

  @Answers('leaderboard.snapshot-*')
  async readOn({ id, from }: BodyOf<'leaderboard.snapshot-*'>): Promise<Answer<SnapshotPiece>> {
    const frozen = this.held.get(id);
    if (!frozen) return LET_GO;
    const piece = await this.pieceOf(frozen, from);
    if (piece.next >= frozen.rows.length) this.held.delete(id);
    return accept(piece);
  }

  private async pieceOf(frozen: Frozen, from: number): Promise<SnapshotPiece> {
    const { view, index, rows, scores, tieBreaks, keys } = frozen;
    const end = Math.min(rows.length, from + FEED_LIMITS.pieceRows);
    let lines: string[] = [];
    // Half, for the keys and for the escapes of JSON within JSON.
    for (let at = from, bytes = 0; at < end && bytes < LIMITS.messageBytes / 2; at++) {
      const line = view.print(rows[at], at + 1, scores[at]);
      bytes += Buffer.byteLength(line);
      lines.push(line);
    }
    if (keys) {
      const deeds = Array.from(rows.subarray(from, from + lines.length), (row) => ({
        position: index.order.rows.position[row],
        player: view.playerOf(row),
      }));
      const playerKeys = await this.history.keys(deeds);
      lines = deeds.map(
        ({ position }, n) =>
          `${lines[n].slice(0, -1)},"playerKey":"${playerKeys.get(position)}","tieBreak":${tieBreaks[from + n]},"submittedPosition":${position},"listed":true}`,
      );
    }
    return { lines: lines.map((line) => `${line}\n`).join(''), next: from + lines.length };
  }
}

/** A million rows take about ten milliseconds. */
function freeze(view: View, index: RankIndex, keys: boolean): Frozen {
  const rows = index.copy();
  const { score, tieBreak } = index.order.rows;
  const [scores, tieBreaks] = [score, tieBreak].map((column) => {
    const values = new Float64Array(rows.length);
    for (let at = 0; at < rows.length; at++) values[at] = column[rows[at]];
    return values;
  });
  return { view: view.frozen?.() ?? view, index, rows, scores, tieBreaks, keys };
}
