import { LOG_LIMITS, type LoggedEvent } from '#contracts';
import { Unavailable } from '#messaging';
import { FailureLog, type Log } from '#runtime';
import type { LogReader } from './log-reader';
import { Fingerprints } from './fingerprints';
import { upcast, type RawEvent } from './upcast';

const { heldEvents, pageEvents } = LOG_LIMITS;

export interface Subscriber {
  /** What it does, for the service's log: "projecting". */
  what: string;
  /** The last position that it has already handled. */
  after: number;
  /** The fingerprint of the event at `after`. Without it, the event that is there now is trusted. */
  fingerprint?: number;
  /** Gets every later event once, in order. If it throws, it gets the same events again. */
  handle(events: LoggedEvent[]): void | Promise<void>;
}

/**
 * Follows the log from a position: it catches up by reading, and then keeps up by broadcasts.
 * Those may be lost, repeated or out of order, but positions have no gaps, so what is missing is
 * always known and is read. It never passes over an event that it cannot hand on.
 *
 * A restore or a failover can take events out of the log and give their positions to others. So
 * its owner calls `confirm` now and then, and always before storing or serving what it has learnt.
 */
export class Subscription {
  /** The last position that was handled. */
  position: number;
  /** The highest position known to be in the log. */
  head: number;
  /** Why it cannot get past its next event, if it cannot. An outage is no such reason. */
  obstacle: string | undefined;
  /** The log no longer has all that was handled. It has then stopped, and its owner must start anew. */
  isRewound = false;

  /** Its subscriber is in the midst of some events. */
  isHandling = false;

  private handled: Fingerprints | undefined;
  private readonly held = new Map<number, RawEvent>();
  private readonly waiters = new Set<() => void>();
  private readonly loop: Promise<void>;
  private reading: Promise<void> | undefined;
  private wake = (): void => undefined;
  private stopped = false;

  constructor(
    private readonly reader: Pick<LogReader, 'after' | 'check'>,
    private readonly log: Log,
    private readonly subscriber: Subscriber,
  ) {
    this.position = this.head = subscriber.after;
    const fingerprint = subscriber.after === 0 ? 0 : subscriber.fingerprint;
    if (fingerprint !== undefined) this.handled = new Fingerprints(subscriber.after, fingerprint);
    this.loop = this.follow(new FailureLog(log, subscriber.what));
  }

  /** Takes a broadcast, which spares a read. */
  hear(events: readonly RawEvent[]): void {
    for (const event of events) {
      if (this.handled?.contradicts(event)) this.noteRewind();
      this.head = Math.max(this.head, event.position);
      // One that is too far ahead is dropped, and read later.
      const ahead = event.position - this.position;
      if (ahead > 0 && ahead <= heldEvents) this.held.set(event.position, event);
    }
    this.wake();
  }

  /** Asks the log whether it still has every event that was handled, and gives its head. */
  async confirm(): Promise<number> {
    const claim = (this.handled ?? (await this.startFingerprints())).claim();
    const heardOf = this.head;
    const { head, sum } = await this.reader.check(claim.after, claim.through);
    if (sum === claim.sum) claim.settle();
    else this.noteRewind();
    // What was heard of and is now gone must never be handled.
    if (head < heardOf) {
      this.held.clear();
      this.head = Math.max(head, this.position);
    }
    return head;
  }

  /** Whether a position that is in the log gets handled in time. */
  reach(position: number, withinMs: number): Promise<boolean> {
    if (this.position >= position) return Promise.resolve(true);
    this.head = Math.max(this.head, position);
    this.wake();
    return this.until(() => this.position >= position, withinMs);
  }

  /** Whether `isMet`, tried now and whenever events have been handled, holds in time. */
  until(isMet: () => boolean, withinMs: number): Promise<boolean> {
    if (isMet()) return Promise.resolve(true);
    return new Promise((resolve) => {
      const settle = (): void => {
        clearTimeout(timer);
        this.waiters.delete(check);
        resolve(isMet());
      };
      const check = (): void => (isMet() ? settle() : undefined);
      const timer = setTimeout(settle, withinMs);
      this.waiters.add(check);
    });
  }

  /** Resolves once the events in hand have been handled. */
  stop(): Promise<void> {
    this.stopped = true;
    this.wake();
    return this.loop;
  }

  private async startFingerprints(): Promise<Fingerprints> {
    const { after } = this.subscriber;
    const { sum } = await this.reader.check(after - 1, after);
    if (sum === null) this.noteRewind();
    return (this.handled ??= new Fingerprints(after, sum ?? 0));
  }

  private noteRewind(): void {
    if (this.isRewound) return;
    this.isRewound = this.stopped = true;
    const where = { position: this.position, while: this.subscriber.what };
    this.log.warn(where, 'the log has gone back in time; starting again from what it holds now');
  }

  private async follow(failures: FailureLog): Promise<void> {
    while (!this.stopped) {
      try {
        if (!this.handled) await this.startFingerprints();
        if (!this.held.has(this.position + 1)) await this.read(this.position);
        const more = await this.handOn();
        this.obstacle = undefined;
        failures.succeeded();
        if (!more) await this.rest();
      } catch (error) {
        this.obstacle = error instanceof Unavailable ? undefined : (error as Error).message;
        failures.failed(error);
        // Not `rest`: under load, each broadcast would cut that short.
        if (!this.stopped) await new Promise((resolve) => setTimeout(resolve, LOG_LIMITS.pollMs));
      }
    }
  }

  /** Hands on the events that are next in line, and says whether more are known to follow. */
  private async handOn(): Promise<boolean> {
    const events = this.nextInLine();
    if (events.length === 0 || this.stopped) return false;
    const last = this.position + events.length;
    const isFull = events.length === pageEvents;
    // Postgres reads the next page while this one is handled. The loop sees to a failure.
    if (isFull && !this.held.has(last + 1)) this.read(last).catch(() => undefined);

    this.isHandling = true;
    try {
      await this.subscriber.handle(events);
    } finally {
      this.isHandling = false;
    }
    for (const event of events) this.handled!.add(event);
    while (this.position < last) this.held.delete(++this.position);
    for (const check of this.waiters) check();
    return isFull || this.head > last;
  }

  /** Up to an event that this release does not know, which throws once it is the first. */
  private nextInLine(): LoggedEvent[] {
    const events: LoggedEvent[] = [];
    while (events.length < pageEvents) {
      const raw = this.held.get(this.position + events.length + 1);
      if (!raw) break;
      try {
        events.push(upcast(raw));
      } catch (error) {
        if (events.length === 0) throw error;
        break;
      }
    }
    return events;
  }

  private read(after: number): Promise<void> {
    return (this.reading ??= this.reader
      .after(after, pageEvents)
      .then((events) => this.hear(events))
      .finally(() => (this.reading = undefined)));
  }

  /** Until there is news, or until it is time to look for a last broadcast that was lost. */
  private rest(): Promise<void> {
    if (this.stopped) return Promise.resolve();
    // An event that was committed during the last read is worth another at once.
    const pauseMs = this.head > this.position ? LOG_LIMITS.rereadMs : LOG_LIMITS.pollMs;
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, pauseMs);
      this.wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}
