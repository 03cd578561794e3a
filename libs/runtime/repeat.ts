import { setTimeout as sleep } from 'node:timers/promises';
import { Unavailable } from '#messaging';
import type { Running } from './host';
import type { Log } from './surroundings';

/** Logs a lasting failure when it starts or changes and when it ends, rather than at each try. */
export class FailureLog {
  /** The cause, while it lasts. */
  last: string | undefined;

  constructor(
    private readonly log: Log,
    private readonly what: string,
  ) {}

  failed(error: unknown): void {
    const cause = (error as Error).message || String((error as NodeJS.ErrnoException).code);
    const line = `${this.what} failed; trying again`;
    // An outage needs only its cause, and anything else its stack.
    if (cause === this.last) return;
    if (error instanceof Unavailable) this.log.warn({ cause }, line);
    else this.log.error({ cause, err: error }, line);
    this.last = cause;
  }

  succeeded(): void {
    if (this.last !== undefined) this.log.info(`${this.what} works again`);
    this.last = undefined;
  }
}

/** Runs `step` until stopped, with a pause after each run unless it returns true for "more to do". */
export function repeat(
  log: Log,
  what: string,
  pauseMs: number,
  step: () => Promise<boolean | void>,
): Running {
  const stopped = new AbortController();
  const failures = new FailureLog(log, what);
  const loop = (async () => {
    while (!stopped.signal.aborted) {
      try {
        const more = await step();
        failures.succeeded();
        if (more) continue;
      } catch (error) {
        failures.failed(error);
      }
      await sleep(pauseMs, undefined, { signal: stopped.signal }).catch(() => undefined);
    }
  })();
  return {
    stop() {
      stopped.abort();
      return loop;
    },
  };
}
