import { LIMITS, type LoggedEvent } from '#contracts';

/** The events that follow a position, up to a limit. */
export type ReadLog = (after: number, limit: number) => Promise<LoggedEvent[]>;

/** Past this, broadcasts are dropped and asked for again once there is room. */
const MAX_HELD = 10_000;
/** Even a page that was cut by bytes is longer, so a shorter one has reached the head. */
const SHORT_PAGE = 50;

/**
 * Puts the log in order from broadcasts, which may be lost, repeated or out of turn, and asks for
 * what is missing. Positions have no gaps, so a missing one is always a lost one.
 */
export class Feed {
  /** The highest position heard of. */
  head: number;
  /** In order and without gaps, up to `end`. */
  private ready: LoggedEvent[] = [];
  private readonly early = new Map<number, LoggedEvent>();
  private asking: Promise<void> | undefined;

  constructor(
    private end: number,
    private readonly readLog: ReadLog,
    private readonly onFetched: () => void,
  ) {
    this.head = end;
  }

  get hasGap(): boolean {
    return this.head > this.end;
  }

  hear(events: readonly LoggedEvent[]): void {
    for (const event of events) {
      this.head = Math.max(this.head, event.position);
      if (event.position === this.end + 1 && this.ready.length < MAX_HELD) this.append(event);
      else if (event.position > this.end && this.early.size < MAX_HELD)
        this.early.set(event.position, event);
    }
  }

  /** Reads the log on from `end`, until the head or until there is no room for another page. */
  ask(): Promise<void> {
    return (this.asking ??= this.fetch().finally(() => (this.asking = undefined)));
  }

  /** The next events. They stay here until `dropThrough`, in case they cannot be stored. */
  peek(count: number): LoggedEvent[] {
    return this.ready.slice(0, count);
  }

  dropThrough(position: number): void {
    this.ready = this.ready.filter((event) => event.position > position);
    if (position <= this.end) return;
    this.end = position;
    this.head = Math.max(this.head, position);
    const early = [...this.early.values()];
    this.early.clear();
    this.hear(early);
  }

  private append(first: LoggedEvent): void {
    for (let event: LoggedEvent | undefined = first; event; event = this.early.get(this.end + 1)) {
      this.early.delete(event.position);
      this.ready.push(event);
      this.end = event.position;
    }
  }

  private async fetch(): Promise<void> {
    while (this.ready.length + LIMITS.eventPage <= MAX_HELD) {
      const page = await this.readLog(this.end, LIMITS.eventPage);
      this.hear(page);
      if (page.length > 0) this.onFetched();
      if (page.length < SHORT_PAGE) return;
    }
  }
}
