/** The thread in which FinishParser reads large bodies, one at a time. */
import { parentPort } from 'node:worker_threads';
import { parseFinish, type Ruleset } from './finish-body';

parentPort?.on('message', ({ body, ruleset }: { body: Uint8Array; ruleset: Ruleset }) =>
  parentPort?.postMessage(parseFinish(body, ruleset)),
);
