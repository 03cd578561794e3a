/**
 * How a test sets the clock and the seeds. Both live in files that services read at each use, so a
 * change holds at once for every replica, whether it is running, paused or started later.
 */
import * as fs from 'node:fs';
import { join } from 'node:path';

/** The slots of the shared file. `FROZEN_AT` is NaN while the clock runs. */
const [FROZEN_AT, OFFSET_MS, SEEDS_QUEUED] = [0, 1, 2];
const MAX_SEED = 2 ** 32 - 1;

const stateFile = (dir: string): string => join(dir, 'state');
const seedFile = (dir: string, index: number): string => join(dir, `seed-${index}`);

const timeIn = (state: Float64Array, realTime: number): number =>
  (Number.isNaN(state[FROZEN_AT]) ? realTime : state[FROZEN_AT]) + state[OFFSET_MS];

/** The test's side. */
export class Controls {
  private readonly state = Float64Array.of(NaN, 0, 0);

  constructor(readonly dir: string) {
    fs.rmSync(dir, { recursive: true, force: true });
    fs.mkdirSync(dir, { mode: 0o700 });
    fs.writeFileSync(stateFile(dir), this.state);
  }

  queueSeed(seed: number): void {
    if (!Number.isInteger(seed) || seed < 0 || seed > MAX_SEED) {
      throw new RangeError(`A seed is a whole number from 0 to ${MAX_SEED}, not ${seed}`);
    }
    fs.writeFileSync(seedFile(this.dir, this.state[SEEDS_QUEUED]++), String(seed));
    this.publish();
  }

  now(): number {
    return timeIn(this.state, Date.now());
  }

  freeze(time: Date | string | number): void {
    const ms = new Date(time).getTime();
    if (Number.isNaN(ms)) throw new RangeError(`${String(time)} is not a time`);
    this.state.set([ms, 0]);
    this.publish();
  }

  advance(ms: number): void {
    if (!Number.isSafeInteger(ms)) throw new RangeError(`${ms} is not a whole number of ms`);
    this.state[OFFSET_MS] += ms;
    this.publish();
  }

  reset(): void {
    this.state.set([NaN, 0]);
    this.publish();
  }

  private publish(): void {
    // In place and without truncating, since readers keep the file open.
    fs.writeFileSync(stateFile(this.dir), this.state, { flag: 'r+' });
  }
}

/** A service's side. */
export function obeyControls(
  dir: string,
  realTime: () => number,
): { now(): number; takeSeed(): number | undefined } {
  const fd = fs.openSync(stateFile(dir), 'r');
  const state = new Float64Array(3);
  const refresh = (): number => fs.readSync(fd, state, 0, state.byteLength, 0);
  let seedsSeen = 0;
  return {
    now() {
      refresh();
      return timeIn(state, realTime());
    },
    takeSeed() {
      refresh();
      while (seedsSeen < state[SEEDS_QUEUED]) {
        const file = seedFile(dir, seedsSeen++);
        try {
          const seed = Number(fs.readFileSync(file, 'utf8'));
          // Of replicas that race for a seed, only one can remove its file.
          fs.unlinkSync(file);
          return seed;
        } catch (error) {
          if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
        }
      }
      return undefined;
    },
  };
}
