import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { faketimeFolder } from './needs';

/** The least that libfaketime allows, short of reading its file at every look at the clock. */
const REREAD_S = 1;

/** The wall clock of the processes that have `env`, by libfaketime. The machine's is never set. */
export class FakeClock {
  readonly env: Record<string, string>;

  constructor(
    private readonly file: string,
    { threads }: { threads: boolean },
  ) {
    this.write(0);
    this.env = {
      LD_PRELOAD: join(faketimeFolder()!, threads ? 'libfaketimeMT.so.1' : 'libfaketime.so.1'),
      FAKETIME_TIMESTAMP_FILE: file,
      FAKETIME_CACHE_DURATION: String(REREAD_S),
      // As when NTP or an operator sets a real clock.
      FAKETIME_DONT_FAKE_MONOTONIC: '1',
      FAKETIME_FORCE_MONOTONIC_FIX: '0',
      NO_FAKE_STAT: '1',
    };
  }

  /** Resolves once the processes have it. */
  async setOffset(seconds: number): Promise<void> {
    this.write(seconds);
    // It counts in whole seconds, so its copy may be up to one more old.
    await sleep((REREAD_S + 1) * 1000);
  }

  private write(seconds: number): void {
    writeFileSync(`${this.file}.new`, `${seconds < 0 ? '' : '+'}${seconds}\n`, { mode: 0o644 });
    renameSync(`${this.file}.new`, this.file);
  }
}
