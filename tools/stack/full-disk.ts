import { existsSync, statfsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { MIB } from '../../libs/contracts/limits/units';
import { StartError } from './start-error';

/** A new database, with its first segment of write-ahead log and room for a second. */
const NEW_DATABASE_BYTES = 64 * MIB;
/** With less, a program that failed may not even have been able to log why. */
const ALMOST_FULL_BYTES = MIB;

/** Node's words, and those of the programs whose logs a StartError quotes. */
const NO_SPACE = /ENOSPC|EDQUOT|no space left on device|disk quota exceeded/i;

export function isFullDisk(error: unknown): boolean {
  return NO_SPACE.test((error as Error).message);
}

/** Gives one clear line in place of any error that a full disk under `path` has caused. */
export function explainFullDisk(error: unknown, path: string): unknown {
  const starved = error instanceof StartError && freeBytes(path) < ALMOST_FULL_BYTES;
  return isFullDisk(error) || starved ? fullDisk(path) : error;
}

/** initdb clears up after itself when it fails, which would hide the cause. */
export function assertRoomForDatabase(path: string): void {
  if (freeBytes(path) >= NEW_DATABASE_BYTES) return;
  throw new StartError(`No space left on device for a new database in ${path}`);
}

function fullDisk(path: string): StartError {
  const free = Math.floor(freeBytes(path) / MIB);
  return new StartError(
    `The disk that holds ${resolve(path)} is too full (${free} MiB free). Free some space, and try again.`,
  );
}

function freeBytes(path: string): number {
  if (!existsSync(path)) return freeBytes(dirname(resolve(path)));
  const { bavail, bsize, blocks } = statfsSync(path);
  // Some file systems tell no size.
  if (blocks === 0) return Infinity;
  return bavail * bsize;
}
