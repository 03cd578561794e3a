import { setMaxListeners } from 'node:events';
import { Injectable } from '@nestjs/common';
import { GATEWAY_WAITS } from '#contracts';
import { Unavailable } from '#messaging';

const { answerMs, deadlineStepMs, mostHeldMs, heldCountsMs } = GATEWAY_WAITS;

/** Every deadline passes, met or not, so they share one error. */
const TOO_LATE = new Unavailable('The server is too busy to answer in time');

/** For a `Batcher` whose requests any of several replicas may take. */
export const IMPATIENT = { patienceMs: GATEWAY_WAITS.batchPatienceMs };

/** Makes deadlines. One is an `AbortSignal` for all the hops of a request together. */
@Injectable()
export class Deadlines {
  /** Making a signal takes microseconds, so requests that are due at the same moment share one. */
  private readonly byDueTime = new Map<number, AbortSignal>();
  /** The longest that requests have lately waited before their work began, and until when it counts. */
  private held = { ms: 0, until: 0 };

  /** The time that a request has for its answer, if its work begins now. */
  get answerMs(): number {
    return answerMs - this.heldMs(performance.now());
  }

  /** Aborts when the answer is due, or after `withinMs` if that is sooner. `spentMs` of either is gone. */
  start(withinMs: number = answerMs, spentMs = 0): AbortSignal {
    const now = performance.now();
    const leftMs = Math.min(withinMs, this.answerMs) - spentMs;
    const dueAt = Math.ceil((now + leftMs) / deadlineStepMs) * deadlineStepMs;
    return this.byDueTime.get(dueAt) ?? this.signalFor(dueAt, now);
  }

  /** Requests have waited this long, so the deadlines that they are about to get are that much shorter. */
  noteHeld(heldMs: number): void {
    const now = performance.now();
    const ms = Math.min(heldMs, mostHeldMs);
    if (ms >= this.heldMs(now)) this.held = { ms, until: now + heldCountsMs };
  }

  private heldMs(now: number): number {
    return now < this.held.until ? this.held.ms : 0;
  }

  private signalFor(dueAt: number, now: number): AbortSignal {
    const controller = new AbortController();
    setMaxListeners(0, controller.signal);
    this.byDueTime.set(dueAt, controller.signal);
    const expire = (): void => {
      this.byDueTime.delete(dueAt);
      controller.abort(TOO_LATE);
    };
    setTimeout(expire, Math.max(1, Math.ceil(dueAt - now))).unref();
    return controller.signal;
  }
}

/** A signal looks through all its listeners to add or remove one, so each gets a single listener. */
const waiters = new WeakMap<AbortSignal, Set<(reason: unknown) => void>>();

/** Stops waiting for `work` at the deadline, with `Unavailable`. The work itself goes on. */
export function within<T>(deadline: AbortSignal, work: Promise<T>): Promise<T> {
  let waiting = waiters.get(deadline);
  if (!waiting) {
    waiters.set(deadline, (waiting = new Set()));
    deadline.addEventListener('abort', () => waiting!.forEach((reject) => reject(deadline.reason)));
  }
  return new Promise((resolve, reject) => {
    if (deadline.aborted) reject(deadline.reason);
    else waiting.add(reject);
    work.then(
      (value) => (waiting.delete(reject), resolve(value)),
      (error) => (waiting.delete(reject), reject(error)),
    );
  });
}

/** For `.catch`, where an answer can be given without the part that is out of reach. */
export function nullIfUnavailable(error: unknown): null {
  if (error instanceof Unavailable) return null;
  throw error;
}
