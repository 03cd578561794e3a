import { setTimeout as sleep } from 'node:timers/promises';
import { RUNTIME_LIMITS } from '#contracts';
import { FailureLog } from './repeat';
import type { Log } from './surroundings';

/** Whether this replica should be given work. */
export class Lifecycle {
  /** Set from the moment that the service is told to stop. */
  stopping = false;
  private readonly checks: (() => string | undefined)[] = [];

  constructor(private readonly log: Log) {}

  /** The replica is not ready while `check` gives a reason. */
  readyUnless(check: () => string | undefined): void {
    this.checks.push(check);
  }

  /** Why the replica is not ready, if it is not. */
  obstacle(): string | undefined {
    return this.checks.map((check) => check()).find(Boolean);
  }

  /** Tries until it works, and meanwhile gives the cause as an obstacle. So services start in any order. */
  async retryUntilDone<T>(what: string, attempt: () => Promise<T>): Promise<T> {
    const failures = new FailureLog(this.log, what);
    this.readyUnless(() => failures.last);
    for (;;) {
      try {
        const value = await attempt();
        failures.succeeded();
        return value;
      } catch (error) {
        failures.failed(error);
        await sleep(RUNTIME_LIMITS.startRetryMs);
      }
    }
  }
}
