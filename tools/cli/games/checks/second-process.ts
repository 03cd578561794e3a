/** Replays runs for the determinism check, in a process that shares nothing with the first. */
import { withEngines } from '../entries';
import { replayAll, type Order } from './check';

process.once('message', async ({ file, runs }: Order) => {
  const trials = await withEngines([file], (engines) => replayAll(engines, runs));
  process.send!(trials, () => process.exit(0));
});
