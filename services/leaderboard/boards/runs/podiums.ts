import { BOARD_LIMITS, LIMITS, WINDOWS, type Course } from '#contracts';
import { nextSlice, Slicer } from '../../index/index';
import type { Change, PodiumName } from '../changes';
import type { Ladder } from './ladder';
import type { Ladders } from './ladders';
import type { RunTable } from './run-table';

/** A podium in the table: each place's number, run id, score and position, all joined by spaces. */
export type StoredPodium = PodiumName & { places: string };

/** The best runs of the top three players, on one ladder and in one period. */
interface Podium {
  ladder: Ladder;
  /** As `Calendar.keysOf` gives it. */
  period: string;
  rows: number[];
}

const { podiumRows } = LIMITS;
const DAY = WINDOWS.indexOf('day');

const keyOf = ({ game, rulesVersion, timeWindow, period, mode }: PodiumName): string =>
  `${game} ${rulesVersion} ${timeWindow} ${period} ${mode}`;

/** Every podium of every period, and which of them may differ from the `podiums` table. */
export class Podiums {
  /** By ladder's id, and then by period. A period that has had no run has none. */
  private readonly all: (Map<string, Podium> | undefined)[] = [];
  /** These have lost a run, and are empty until `refill`. */
  private readonly vacated = new Set<Podium>();
  /** These have changed. They are named in `unstored` only when needed, as a ban may change one 50,000 times. */
  private readonly changed = new Set<Podium>();
  private readonly unstored = new Map<string, PodiumName>();

  constructor(
    private readonly ladders: Ladders,
    private readonly runs: RunTable,
  ) {}

  get hasChanged(): boolean {
    return this.changed.size + this.unstored.size > 0;
  }

  /** The rows on the podiums of all the periods that hold a time. */
  around(course: Course, time: number): number[] {
    const { id, calendar } = this.ladders.find(course);
    return calendar
      .keysOf(calendar.dayOf(time))
      .flatMap((key) => this.all[id]?.get(key)?.rows ?? []);
  }

  added(row: number): void {
    const periods = this.periodsOf(row);
    // Nearly every run misses its day's podium, and so those of the longer periods too.
    if (!this.offer(periods[DAY], row)) return;
    for (const period of periods) if (period !== periods[DAY]) this.offer(period, row);
  }

  removed(row: number): void {
    for (const period of this.periodsOf(row)) {
      const podium = this.all[this.runs.ladder[row]]?.get(period);
      if (!podium?.rows.includes(row)) continue;
      podium.rows = [];
      this.vacated.add(podium);
    }
  }

  /** One walk down each all-time board fills its vacated podiums. No run may change meanwhile. */
  async refill(): Promise<void> {
    if (this.vacated.size === 0) return;
    const byLadder = new Map<Ladder, Podium[]>();
    for (const podium of this.vacated)
      if (!byLadder.get(podium.ladder)?.push(podium)) byLadder.set(podium.ladder, [podium]);
    for (const [ladder, podiums] of byLadder) await this.fill(ladder, podiums);
    for (const podium of this.vacated) this.changed.add(podium);
    this.vacated.clear();
  }

  /** The changes for some of the changed podiums, which count as stored unless they are put back. */
  take(): { changes: Change[]; putBack: () => void } {
    this.nameChanged();
    const taken: PodiumName[] = [];
    for (const [key, name] of this.unstored) {
      if (taken.length === BOARD_LIMITS.podiumsPerCommit) break;
      this.unstored.delete(key);
      // A vacated one counts as changed again when it has been filled.
      if (!this.vacated.has(this.find(name)!)) taken.push(name);
    }
    return {
      changes: taken.flatMap((name) => this.changesFor(name)),
      putBack: () => taken.forEach((name) => this.unstored.set(keyOf(name), name)),
    };
  }

  /** After a load, finds what the table has wrong: a rebuild or a game's settings may have changed it. */
  compareWith(stored: StoredPodium[]): Promise<void> {
    const { runs } = this;
    this.nameChanged();
    return new Slicer(BOARD_LIMITS.movedRuns).each(stored, ({ places, ...name }) => {
      const held = this.find(name)?.rows.map(
        (row, index) =>
          `${index + 1} ${runs.runIdOf(row)} ${runs.score[row]} ${runs.position[row]}`,
      );
      if (held?.join(' ') === places) this.unstored.delete(keyOf(name));
      else this.unstored.set(keyOf(name), name);
    });
  }

  private changesFor(name: PodiumName): Change[] {
    const rows = this.find(name)?.rows ?? [];
    return Array.from({ length: podiumRows }, (_, index): Change => {
      const place = { ...name, place: index + 1 };
      if (!rows[index]) return { action: 'delete', table: 'podiums', row: place };
      const { score, position } = this.runs.keyOf(rows[index]);
      const runId = this.runs.runIdOf(rows[index]);
      return { action: 'store', table: 'podiums', row: { ...place, runId, score, position } };
    });
  }

  private find(name: PodiumName): Podium | undefined {
    return this.all[this.ladders.find(name).id]?.get(`${name.timeWindow} ${name.period}`);
  }

  private periodsOf(row: number): string[] {
    return this.ladders.all[this.runs.ladder[row]].calendar.keysOf(this.runs.day[row]);
  }

  private nameChanged(): void {
    for (const { ladder, period: key } of this.changed) {
      const [timeWindow, period] = key.split(' ');
      for (const { game, rulesVersion, mode = '' } of this.ladders.coursesOf(ladder)) {
        const name = { game, rulesVersion, mode, timeWindow, period };
        this.unstored.set(keyOf(name), name);
      }
    }
    this.changed.clear();
  }

  private offer(period: string, row: number): boolean {
    const ladder = this.ladders.all[this.runs.ladder[row]];
    const podiums = (this.all[ladder.id] ??= new Map<string, Podium>());
    let podium = podiums.get(period);
    if (!podium) podiums.set(period, (podium = { ladder, period, rows: [] }));
    if (!this.challenge(podium, row)) return false;
    this.changed.add(podium);
    return true;
  }

  /** Puts a run on a podium if it belongs there, and says whether it did. */
  private challenge({ ladder: { order }, rows }: Podium, row: number): boolean {
    const last = rows[podiumRows - 1];
    if (last && order.compare(last, row) < 0) return false;
    const { player } = this.runs;
    const own = rows.findIndex((each) => player[each] === player[row]);
    if (own >= 0 && order.compare(rows[own], row) < 0) return false;
    rows[own >= 0 ? own : Math.min(rows.length, podiumRows - 1)] = row;
    rows.sort((a, b) => order.compare(a, b));
    return true;
  }

  private async fill({ allTime, calendar }: Ladder, podiums: Podium[]): Promise<void> {
    for (const podium of podiums) podium.rows = [];
    const byDay = new Map<number, Podium[]>();
    let vacant = podiums.length * podiumRows;
    const { sliceRows } = BOARD_LIMITS;
    for (let start = 0; vacant > 0 && start < allTime.run.size; start += sliceRows) {
      if (start > 0) await nextSlice();
      let left = sliceRows;
      allTime.run.walk(start, (row) => {
        const day = this.runs.day[row];
        let open = byDay.get(day);
        if (!open)
          byDay.set(
            day,
            (open = podiums.filter(({ period }) => calendar.keysOf(day).includes(period))),
          );
        for (const podium of open)
          if (podium.rows.length < podiumRows && this.challenge(podium, row)) vacant--;
        return vacant > 0 && --left > 0;
      });
    }
  }
}
