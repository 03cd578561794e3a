import { LOG_LIMITS, type CompetitionTerms, type RoundEvent } from '#contracts';
import { roundAt, timesOf } from '#domain';

/** As much of a round's event as a timetable needs. Only an opening has `closesAt`. */
export interface RoundStep {
  type: RoundEvent['type'];
  round: number;
  closesAt?: string | null;
}

/** From one round's opening to the next one's. */
interface Cycle {
  from: number;
  closes: number;
  until: number;
}

/** When one competition is open, and when its rounds next need moving on. */
export class Timetable {
  cancelled = false;
  /** The last round that has opened. */
  private last = 0;
  /** Recent rounds before that one which have not: after an outage, an entry opens its own at once. */
  private readonly skipped = new Set<number>();
  /** When each round that is not final is next due: at its close, at once, or never if it is held. */
  private readonly unfinished = new Map<number, number>();
  /** These two are caches, since date arithmetic in a time zone is slow. */
  private dueAt: number | undefined;
  private cycles: Cycle[] = [];

  constructor(
    readonly slug: string,
    /** Of its creation. */
    readonly position: number,
    readonly terms: CompetitionTerms,
    readonly daily: boolean,
    /** It is a Daily, and those are turned off. It opens no more rounds. */
    readonly hidden: boolean,
  ) {}

  /** A round's last step says all that matters here, so the earlier ones may be left out. */
  apply({ type, round, closesAt }: RoundStep): void {
    const oldest = round - LOG_LIMITS.missedRounds + 1;
    for (let each = Math.max(this.last + 1, oldest); each < round; each++) this.skipped.add(each);
    for (const each of this.skipped) if (each === round || each < oldest) this.skipped.delete(each);
    this.last = Math.max(this.last, round);
    this.dueAt = undefined;
    if (type === 'RoundOpened') this.unfinished.set(round, Date.parse(closesAt!));
    else if (type === 'RoundClosed') this.unfinished.set(round, -Infinity);
    else if (type === 'RoundHeld') this.unfinished.set(round, Infinity);
    else this.unfinished.delete(round);
  }

  isDue(now: number): boolean {
    this.dueAt ??= [...this.unfinished.values()].reduce(
      (a, b) => Math.min(a, b),
      this.nextOpening(),
    );
    return !this.cancelled && now >= this.dueAt;
  }

  /** The rounds that are to be opened, closed or settled, earliest first. */
  dueRounds(now: number): number[] {
    const rounds = [...this.unfinished].filter(([, at]) => now >= at).map(([round]) => round);
    const current = now >= this.nextOpening() ? roundAt(this.terms, now) : 0;
    for (let round = Math.max(0, current - LOG_LIMITS.missedRounds) + 1; round <= current; round++)
      if (round > this.last || this.skipped.has(round)) rounds.push(round);
    return rounds.sort((a, b) => a - b);
  }

  /** The earliest round that has opened, or should have, and is not final. Infinity if there is none. */
  firstUnfinished(now: number): number {
    return Math.min(...this.unfinished.keys(), ...this.dueRounds(now));
  }

  /** Earliest first. */
  heldRounds(): number[] {
    const held = [...this.unfinished].flatMap(([round, at]) => (at === Infinity ? round : []));
    return this.cancelled ? [] : held.sort((a, b) => a - b);
  }

  phaseAt(time: number): 'open' | 'upcoming' | 'over' {
    if (this.cancelled) return 'over';
    let cycle = this.cycles.find(({ from, until }) => time >= from && time < until);
    if (!cycle) this.cycles = [(cycle = this.cycleAt(time)), ...this.cycles.slice(0, 1)];
    if (time < cycle.closes) return 'open';
    return cycle.until < Infinity ? 'upcoming' : 'over';
  }

  private nextOpening(): number {
    return this.hidden ? Infinity : this.openingOf(Math.min(this.last + 1, ...this.skipped));
  }

  private openingOf(round: number): number {
    return round > 1 && !this.terms.repeat
      ? Infinity
      : Date.parse(timesOf(this.terms, round).opensAt);
  }

  private cycleAt(time: number): Cycle {
    const round = roundAt(this.terms, time);
    const until = this.openingOf(round + 1);
    if (round === 0) return { from: -Infinity, closes: -Infinity, until };
    const { opensAt, closesAt } = timesOf(this.terms, round);
    return { from: Date.parse(opensAt), closes: Date.parse(closesAt), until };
  }
}
