import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const MIB = 1024 * 1024;
/** Memory is taken only as it is used. */
const USUAL_BYTES = 4096 * MIB;
/** What is left for the ballast to fill. A tmpfs refuses to shrink below what it holds. */
const MARGIN_BYTES = 40 * MIB;
const TOP_UP_MS = 20;
const BALLAST = Buffer.alloc(MIB);

/** A tmpfs, which goes when the run's mount namespace does. */
export class Disk {
  readonly dir = mkdtempSync(join(tmpdir(), 'disk-'));

  constructor() {
    execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${USUAL_BYTES}`, 'disk', this.dir]);
  }

  /** Leaves no free byte, also of what the server itself frees, while `meanwhile` runs. */
  async full(meanwhile: () => Promise<unknown>): Promise<void> {
    const { blocks, bfree, bsize } = statfsSync(this.dir);
    this.resize((blocks - bfree) * bsize + MARGIN_BYTES);
    const ballast = join(this.dir, 'ballast');
    const topUp = (): void => {
      try {
        for (;;) appendFileSync(ballast, BALLAST);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
      }
    };
    topUp();
    const timer = setInterval(topUp, TOP_UP_MS);
    await meanwhile().finally(() => clearInterval(timer));
    rmSync(ballast);
    this.resize(USUAL_BYTES);
  }

  private resize(bytes: number): void {
    execFileSync('mount', ['-o', `remount,size=${bytes}`, this.dir]);
  }
}
