import { GATEWAY_WAITS } from '#contracts';
import { Unavailable } from '#messaging';

/** For a `Batcher` whose requests any of several replicas may take. */
export const IMPATIENT = { patienceMs: GATEWAY_WAITS.batchPatienceMs };

/** The time that one request has for all of its hops together. */
export class Deadline {
  constructor(
    private readonly allowedMs: number = GATEWAY_WAITS.answerMs,
    private readonly startedAt = performance.now(),
  ) {}

  get leftMs(): number {
    return this.startedAt + this.allowedMs - performance.now();
  }

  /** A deadline with the same start that allows `ms`. */
  shortenedTo(ms: number): Deadline {
    return new Deadline(Math.min(ms, this.allowedMs), this.startedAt);
  }

  /** Stops waiting for `work` when time is up. The work itself goes on. */
  meet<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(
        () => reject(new Unavailable('The server is too busy to answer in time')),
        Math.max(1, Math.ceil(this.leftMs)),
      );
      work.then(
        (value) => {
          clearTimeout(timer);
          resolve(value);
        },
        (error: unknown) => {
          clearTimeout(timer);
          reject(error);
        },
      );
    });
  }
}

/** For `.catch`, where an answer can be given without the part that is out of reach. */
export function nullIfUnavailable(error: unknown): null {
  if (error instanceof Unavailable) return null;
  throw error;
}
