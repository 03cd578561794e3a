import { setTimeout as sleep } from 'node:timers/promises';
import { LOG_LIMITS, RUNTIME_LIMITS } from '#contracts';
import { sqlState, type Database } from '#postgres';

const TIME = { name: 'postgres-time', text: 'SELECT clock_timestamp() AS time' };
/** These rows outgrow the least `work_mem`, so they go to a file. That needs room but no rights. */
const TRY_THE_DISK = {
  name: 'try-the-disk',
  text: `
    SELECT count(*), current_setting('transaction_read_only')::boolean AS "readOnly"
    FROM generate_series(length(set_config('work_mem', '64kB', true)), 4000)`,
};
const DISK_FULL = '53100';

/** What a Postgres that answers may still have wrong with it. */
export class PostgresCheck {
  private last: { at: number; reason: Promise<string | undefined> } | undefined;

  constructor(private readonly database: Database) {}

  /** In milliseconds since 1970. */
  async time(): Promise<number> {
    return (await this.database.query<{ time: Date }>(TIME))[0].time.getTime();
  }

  /** Why it cannot store a run, if it says so promptly. */
  whyWritesFail(): Promise<string | undefined> {
    const at = performance.now();
    if (!this.last || at - this.last.at > RUNTIME_LIMITS.diskCheckMs) {
      const late = sleep(LOG_LIMITS.pingMs, undefined, { ref: false });
      this.last = { at, reason: Promise.race([this.tryTheDisk(), late]) };
    }
    return this.last.reason;
  }

  private async tryTheDisk(): Promise<string | undefined> {
    try {
      const [{ readOnly }] = await this.database.query<{ readOnly: boolean }>(TRY_THE_DISK);
      return readOnly ? 'It is read-only' : undefined;
    } catch (error) {
      return sqlState(error) === DISK_FULL ? 'Its disk is full' : undefined;
    }
  }
}
