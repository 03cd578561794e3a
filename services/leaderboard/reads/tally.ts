/** Adds up the runs that `leaderboard.tally` has packed. */
import { STATS_LIMITS, type DayStats, type Percentiles, type Stats } from '#contracts';
import { dateOf } from '../boards/periods';
import { inSlices, NumberMap, Slicer, withRoom } from '../index/index';

/** A run's bytes. The first three are hashes, and `DAY` is eight times its day plus its status. */
const [PLAYER, GAME, MODE, DAY, WAIT_MS, SCORE, RUN_BYTES] = [0, 8, 12, 16, 20, 24, 32];
const STATUSES = ['pending', 'verified', 'rejected', 'failed', 'disqualified'] as const;
const RETENTION_DAYS = [1, 7, 30];
/** About a millisecond's work. */
const SLICE = 50_000;

export interface Scope {
  /** Days since 1970. */
  from: number;
  to: number;
  today: number;
  /** Hashes, or null for any. */
  game: number | null;
  mode: number | null;
  /** The hashes of the banned players, end to end. */
  banned: Buffer;
}

const viewOf = (bytes: Buffer): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export class Tally {
  private readonly days: DayStats[];
  /** Numbers players by the first half of their hash, from 1. The banned are numbered first. */
  private readonly numbers = new NumberMap();
  private secondHalves = new Uint32Array(64);
  private players = 0;
  private readonly lastBanned: number;
  /** The player of each run, by day. The log is not in the order of time if a clock has gone back. */
  private readonly visits = new Map<number, number[]>();
  private readonly runsByWait = new Map<number, number>();
  private readonly scores: number[] = [];
  private lowest = Infinity;
  private highest = -Infinity;

  constructor(private readonly scope: Scope) {
    const { from, to, banned } = scope;
    this.days = Array.from({ length: to - from + 1 }, (_, index) => ({
      date: dateOf(from + index),
      activePlayers: 0,
      newPlayers: 0,
      runs: { pending: 0, verified: 0, rejected: 0, failed: 0, disqualified: 0 },
    }));
    for (let at = 0; at < banned.length; at += GAME) this.playerAt(viewOf(banned), at);
    this.lastBanned = this.players;
  }

  add(bytes: Buffer): void {
    const { from, to, game, mode } = this.scope;
    const view = viewOf(bytes);
    for (let at = 0; at < bytes.length; at += RUN_BYTES) {
      if (game !== null && view.getInt32(at + GAME) !== game) continue;
      if (mode !== null && view.getInt32(at + MODE) !== mode) continue;
      const day = view.getInt32(at + DAY) >> 3;
      const player = this.playerAt(view, at + PLAYER);
      if (!this.visits.get(day)?.push(player)) this.visits.set(day, [player]);
      if (day < from || day > to) continue;

      const status = STATUSES[view.getInt32(at + DAY) & 7];
      this.days[day - from].runs[status]++;
      const waitMs = Math.round(view.getFloat32(at + WAIT_MS));
      if (waitMs >= 0) this.runsByWait.set(waitMs, (this.runsByWait.get(waitMs) ?? 0) + 1);
      if (status !== 'verified' || player <= this.lastBanned) continue;
      const score = view.getFloat64(at + SCORE);
      this.scores.push(score);
      this.lowest = Math.min(this.lowest, score);
      this.highest = Math.max(this.highest, score);
    }
  }

  /** Call it once, after the last `add`. */
  async sum(): Promise<Omit<Stats, 'from' | 'to' | 'rejections'>> {
    return {
      days: this.days,
      retention: await this.followPlayers(),
      scores: await this.histogram(),
      timeToVerdictMs: this.percentiles(),
    };
  }

  private playerAt(view: DataView, at: number): number {
    const secondHalf = view.getUint32(at + 4);
    // Of two players with the same first half, the later takes the next key.
    for (let key = (view.getUint32(at) >>> 2) + 1; ; key++) {
      const known = this.numbers.get(key);
      if (known && this.secondHalves[known] === secondHalf) return known;
      if (known) continue;
      this.numbers.set(key, ++this.players);
      this.secondHalves = withRoom(this.secondHalves, this.players + 1);
      this.secondHalves[this.players] = secondHalf;
      return this.players;
    }
  }

  /** Goes through the days in order, and counts each one's players. */
  private async followPlayers(): Promise<Stats['retention']> {
    const { from, today } = this.scope;
    const first = new Float64Array(this.players + 1).fill(NaN);
    const last = first.slice();
    const returned = RETENTION_DAYS.map(() => 0);
    const slicer = new Slicer(SLICE);
    const played = [...this.visits.keys()].sort((a, b) => a - b);
    for (const day of played) {
      const stats: DayStats | undefined = this.days[day - from];
      await slicer.each(this.visits.get(day)!, (player) => {
        if (last[player] === day) return;
        if (Number.isNaN(last[player])) first[player] = day;
        last[player] = day;
        if (stats) stats.activePlayers++;
        if (stats && first[player] === day) stats.newPlayers++;
        const index = RETENTION_DAYS.indexOf(day - first[player]);
        if (index >= 0 && this.days[first[player] - from]) returned[index]++;
      });
    }
    const latest = Math.max(today, played.at(-1) ?? today);
    return RETENTION_DAYS.map((afterDays, index) => {
      const due = this.days.filter((_, offset) => from + offset + afterDays <= latest);
      const players = due.reduce((sum, { newPlayers }) => sum + newPlayers, 0);
      const rate = players > 0 ? returned[index] / players : null;
      return { afterDays, players, returned: returned[index], rate };
    });
  }

  /** In the smallest steps of 1, 2 or 5 times a power of ten that need no more buckets than allowed. */
  private async histogram(): Promise<Stats['scores']> {
    const { scores, lowest, highest } = this;
    if (scores.length === 0) return [];
    const bucketsOf = (step: number): number =>
      Math.floor(highest / step) - Math.floor(lowest / step) + 1;
    const step = Array.from({ length: 16 }, (_, power) => [1, 2, 5].map((n) => n * 10 ** power))
      .flat()
      .find((each) => bucketsOf(each) <= STATS_LIMITS.scoreBuckets)!;
    const offset = Math.floor(lowest / step);
    const buckets = Array.from({ length: bucketsOf(step) }, (_, index) => {
      const from = (offset + index) * step;
      const to = Math.min(from + step - 1, Number.MAX_SAFE_INTEGER);
      return { from: Math.max(from, Number.MIN_SAFE_INTEGER), to, runs: 0 };
    });
    await inSlices(scores.length, SLICE, (start, end) => {
      for (let at = start; at < end; at++) buckets[Math.floor(scores[at] / step) - offset].runs++;
    });
    return buckets;
  }

  /** By the nearest rank. */
  private percentiles(): Percentiles | null {
    const waits = Float64Array.from(this.runsByWait.keys()).sort();
    let total = 0;
    const ranks = waits.map((waitMs) => (total += this.runsByWait.get(waitMs)!));
    const [p50, p90, p95, p99] = [50, 90, 95, 99].map(
      (percent) => waits[ranks.findIndex((rank) => 100 * rank >= percent * total)],
    );
    return total > 0 ? { p50, p90, p95, p99 } : null;
  }
}
