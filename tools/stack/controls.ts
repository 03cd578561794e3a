/**
 * How a test sets the clock and the seeds. Both live in files that services read at each use, so a
 * change holds at once for every replica, whether it is running, paused or started later.
 */
import { randomInt, randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';

/** The slots of the shared file. `FROZEN_AT` is NaN while the clock runs. */
const [FROZEN_AT, OFFSET_MS, SEEDS_QUEUED] = [0, 1, 2];
const MAX_SEED = 2 ** 32 - 1;

const stateFile = (dir: string): string => join(dir, 'state');
const seedFile = (dir: string, index: number): string => join(dir, `seed-${index}`);

const timeIn = (state: Float64Array, realTime: number): number =>
  (Number.isNaN(state[FROZEN_AT]) ? realTime : state[FROZEN_AT]) + state[OFFSET_MS];

function checkedSeed(seed: number): string {
  if (Number.isInteger(seed) && seed >= 0 && seed <= MAX_SEED) return String(seed);
  throw new RangeError(`A seed is a whole number from 0 to ${MAX_SEED}, not ${seed}`);
}

export function msOf(time: Date | string | number): number {
  const ms = new Date(time).getTime();
  if (Number.isNaN(ms)) throw new RangeError(`${String(time)} is not a time`);
  return ms;
}

/** The id for a request whose ticket is to have this seed. No other ticket can then get it. */
export const requestIdFor = (seed: number): string => `seed-${checkedSeed(seed)}-${randomUUID()}`;

/** The test's side. It keeps nothing in memory, since several processes may have one. */
export class Controls {
  constructor(readonly dir: string) {}

  static create(dir: string): Controls {
    fs.rmSync(dir, { recursive: true, force: true });
    fs.mkdirSync(dir, { mode: 0o700 });
    fs.writeFileSync(stateFile(dir), Float64Array.of(NaN, 0, 0));
    return new Controls(dir);
  }

  queueSeed(seed: number): void {
    this.change((state) =>
      fs.writeFileSync(seedFile(this.dir, state[SEEDS_QUEUED]++), checkedSeed(seed)),
    );
  }

  dropSeeds(): void {
    for (const name of fs.readdirSync(this.dir))
      if (name.startsWith('seed-')) fs.rmSync(join(this.dir, name), { force: true });
  }

  now(): number {
    return timeIn(this.read(), Date.now());
  }

  freeze(time: Date | string | number): void {
    this.change((state) => state.set([msOf(time), 0]));
  }

  advance(ms: number): void {
    if (!Number.isSafeInteger(ms)) throw new RangeError(`${ms} is not a whole number of ms`);
    this.change((state) => (state[OFFSET_MS] += ms));
  }

  resetClock(): void {
    this.change((state) => state.set([NaN, 0]));
  }

  private read(): Float64Array {
    return new Float64Array(Uint8Array.from(fs.readFileSync(stateFile(this.dir))).buffer);
  }

  private change(edit: (state: Float64Array) => unknown): void {
    const state = this.read();
    edit(state);
    // In place and without truncating, since readers keep the file open.
    fs.writeFileSync(stateFile(this.dir), state, { flag: 'r+' });
  }
}

/** A service's side. */
export function obeyControls(
  dir: string,
  realTime: () => number,
): { now(): number; newSeed(requestId: string): number } {
  const fd = fs.openSync(stateFile(dir), 'r');
  const state = new Float64Array(3);
  const refresh = (): number => fs.readSync(fd, state, 0, state.byteLength, 0);
  let seedsSeen = 0;
  return {
    now() {
      refresh();
      return timeIn(state, realTime());
    },
    newSeed(requestId) {
      const own = /^seed-(\d+)-/.exec(requestId);
      if (own) return Number(own[1]) % (MAX_SEED + 1);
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
      return randomInt(MAX_SEED + 1);
    },
  };
}
