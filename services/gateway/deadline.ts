import { Unavailable } from '#messaging';

/** The API promises an answer within 6 s. The rest is room for a busy event loop. */
const ANSWER_WITHIN_MS = 5500;

/** With several replicas answering, a frozen one then holds up only the batch that it took. */
export const IMPATIENT = { patienceMs: 25 };

/** The time that one request has for all of its hops together. */
export class Deadline {
  constructor(
    private readonly allowedMs = ANSWER_WITHIN_MS,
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
