/** Replays runs for the determinism check, in a process that shares nothing with the first. */
import type { AdminReplay } from '#contracts';
import { withEngines } from '../entries';
import { replayAll } from './check';

export interface Order {
  file: string;
  runs: AdminReplay[];
}

process.once('message', async ({ file, runs }: Order) => {
  const trials = await withEngines([file], (engines) => replayAll(engines, runs));
  process.send!(trials, () => process.exit(0));
});
