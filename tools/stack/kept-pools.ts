/** A service that starts anew in its process takes over its pools: connecting would take longer than all the rest. */
import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'pg';
import { Database } from '#postgres';

/** Call it before the first start. It gives the function to call before each later one. */
export function keepPools(): () => void {
  const pools: Pool[] = [];
  let taken = 0;
  // A service opens its pools in the same order at each start.
  Database.openPool = (config) => {
    const pool = (pools[taken++] ??= new KeptPool(config)).removeAllListeners();
    Object.assign(pool.options, config);
    return pool;
  };
  return () => (taken = 0);
}

class KeptPool extends Pool {
  /** Only waits for the work in hand. The connections end with the process. */
  override async end(): Promise<void> {
    while (this.idleCount < this.totalCount) await sleep(1);
  }
}
