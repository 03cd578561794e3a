import { LRUCache } from 'lru-cache';
import { BOARD_LIMITS, LIMITS, type Course } from '#contracts';
import { periodNamesOf } from '../periods';
import type { Ladder } from './ladder';
import type { Ladders } from './ladders';
import { nextTurn } from './turns';

/** Which podium. The mode of a game without modes is empty here. */
export interface PodiumName extends Required<Pick<Course, 'game' | 'rulesVersion' | 'mode'>> {
  period: string;
}

/** A row of the `podiums` table. A vacant place has no run. */
export interface Place extends PodiumName {
  place: number;
  runId?: string;
  score?: number;
}

/** A podium in the table: each place's number, run id and score, all joined by spaces. */
export interface StoredPodium extends PodiumName {
  places: string;
}

const keyOf = ({ game, rulesVersion, period, mode }: PodiumName): string =>
  `${game} ${rulesVersion} ${period} ${mode}`;

/** Knows which podiums, of any period, may differ from the `podiums` table, and what they are now. */
export class Podiums {
  /** By ladder and period. Only `take` spells out their names, as a ban may mark one 50,000 times. */
  private readonly marked = new Map<string, { ladder: Ladder; period: string }>();
  private readonly changed = new Map<string, PodiumName>();
  /** Slots, by ladder and period. A podium that is here needs no walk to judge a new run. */
  private readonly known = new LRUCache<string, number[]>({ max: BOARD_LIMITS.keptPodiums });

  constructor(private readonly ladders: Ladders) {}

  get hasChanged(): boolean {
    return this.marked.size + this.changed.size > 0;
  }

  added(ladder: Ladder, slot: number): void {
    if (ladder.isRound) return;
    for (const period of periodNamesOf(ladder.order.runs.dayOf(slot))) {
      const key = `${ladder.id} ${period}`;
      const slots = this.known.get(key);
      if (!slots || challenge(ladder, slots, slot)) this.marked.set(key, { ladder, period });
    }
  }

  removed(ladder: Ladder, slot: number): void {
    if (ladder.isRound) return;
    for (const period of periodNamesOf(ladder.order.runs.dayOf(slot))) {
      const key = `${ladder.id} ${period}`;
      if (this.known.get(key)?.includes(slot)) this.known.delete(key);
      if (!this.known.has(key)) this.marked.set(key, { ladder, period });
    }
  }

  /** Every place of some changed podiums. They count as stored, unless they are put back. */
  take(): Place[] {
    for (const { ladder, period } of this.marked.values())
      for (const name of this.namesOf(ladder, period)) this.changed.set(keyOf(name), name);
    this.marked.clear();

    const byLadder = new Map<Ladder, PodiumName[]>();
    let room = BOARD_LIMITS.podiumsPerCommit;
    for (const [key, name] of this.changed) {
      if (room-- === 0) break;
      this.changed.delete(key);
      const ladder = this.ladders.find(name);
      if (!byLadder.has(ladder)) byLadder.set(ladder, []);
      byLadder.get(ladder)!.push(name);
    }
    return [...byLadder].flatMap(([ladder, names]) => {
      const periods = names.map(({ period }) => period);
      const podiums = this.find(ladder, periods);
      return names.flatMap((name) => placesOf(ladder, name, podiums.get(name.period)!));
    });
  }

  putBack(places: Place[]): void {
    for (const { game, rulesVersion, mode, period } of places) {
      const name = { game, rulesVersion, mode, period };
      this.changed.set(keyOf(name), name);
    }
  }

  /** After a load, finds what the table has wrong: a rebuild or a game's settings may have changed it. */
  async compareWith(stored: StoredPodium[]): Promise<void> {
    const unmatched = new Map(stored.map((podium) => [keyOf(podium), podium]));
    for (const ladder of this.ladders.all.filter(({ isRound }) => !isRound)) {
      const days = new Set<number>();
      ladder.allTime.run.walk(0, (slot) => Boolean(days.add(ladder.order.runs.dayOf(slot))));
      for (const [period, slots] of this.find(ladder, [...days].flatMap(periodNamesOf))) {
        for (const name of this.namesOf(ladder, period)) {
          const places = placesOf(ladder, name, slots).slice(0, slots.length);
          const text = places.map(({ place, runId, score }) => `${place} ${runId} ${score}`);
          if (unmatched.get(keyOf(name))?.places !== text.join(' ')) this.putBack(places);
          unmatched.delete(keyOf(name));
        }
      }
      await nextTurn();
    }
    for (const [key, { places: _, ...name }] of unmatched) this.changed.set(key, name);
  }

  private namesOf(ladder: Ladder, period: string): PodiumName[] {
    const courses = this.ladders.coursesOf(ladder);
    return courses.map(({ game, rulesVersion, mode = '' }) => ({
      game,
      rulesVersion,
      mode,
      period,
    }));
  }

  /** The podiums of these periods. One walk down the all-time board finds all that are not known. */
  private find(ladder: Ladder, periods: string[]): Map<string, number[]> {
    const found = new Map<string, number[]>();
    const unknown = new Map<string, number[]>();
    for (const period of periods) {
      const slots = this.known.get(`${ladder.id} ${period}`);
      (slots ? found : unknown).set(period, slots ?? []);
    }
    if (unknown.size > 0) fill(ladder, unknown);
    for (const [period, slots] of unknown) {
      this.known.set(`${ladder.id} ${period}`, slots);
      found.set(period, slots);
    }
    return found;
  }
}

/** Puts a run on a podium if it belongs there, and says whether it did. */
function challenge({ order }: Ladder, podium: number[], slot: number): boolean {
  const { player } = order.runs;
  const own = podium.findIndex((each) => player[each] === player[slot]);
  const rival = own >= 0 ? own : Math.min(podium.length, LIMITS.podiumRows - 1);
  if (podium[rival] && order.compare(podium[rival], slot) < 0) return false;
  podium[rival] = slot;
  podium.sort((a, b) => order.compare(a, b));
  return true;
}

/** Fills empty podiums, by their periods' names. */
function fill(ladder: Ladder, podiums: Map<string, number[]>): void {
  const byDay = new Map<number, number[][]>();
  let vacant = podiums.size * LIMITS.podiumRows;
  ladder.allTime.run.walk(0, (slot) => {
    const day = ladder.order.runs.dayOf(slot);
    let open = byDay.get(day);
    if (!open) {
      open = periodNamesOf(day)
        .filter((name) => podiums.has(name))
        .map((name) => podiums.get(name)!);
      byDay.set(day, open);
    }
    for (const podium of open)
      if (podium.length < LIMITS.podiumRows && challenge(ladder, podium, slot)) vacant--;
    return vacant > 0;
  });
}

function placesOf({ order: { runs } }: Ladder, name: PodiumName, slots: number[]): Place[] {
  return Array.from({ length: LIMITS.podiumRows }, (_, index) => {
    const slot = slots[index];
    const holder = slot ? { runId: runs.idOf(slot), score: runs.score[slot] } : {};
    return { ...name, place: index + 1, ...holder };
  });
}
