import { createRequire } from 'node:module';
import { parentPort, workerData } from 'node:worker_threads';
import type { Finding, Job } from '#contracts';
import type * as Engine from './engine';

export interface Judged {
  finding: Finding;
  seconds: number;
}

const ERROR_LENGTH = 300;

const { judge } = createRequire(__filename)(workerData ?? './engine') as typeof Engine;

function judgeSafely(job: Job): Finding {
  try {
    const finding = judge(job);
    // The log is for ever, and a score that no board can store would stop them all.
    if ('outcome' in finding) {
      const { score, tieBreak, durationMs } = finding.outcome;
      if (![score, tieBreak, durationMs].every(Number.isSafeInteger) || score < 0) {
        return {
          error: `the engine gave score ${score}, tie-break ${tieBreak} and duration ${durationMs}`,
        };
      }
    }
    return finding;
  } catch (error) {
    // Postgres takes neither NUL nor half a surrogate pair.
    return { error: String(error).slice(0, ERROR_LENGTH).replaceAll('\0', ' ').toWellFormed() };
  }
}

parentPort!.on('message', (jobs: Job[]) => {
  const judged = jobs.map((job): Judged => {
    const start = performance.now();
    return { finding: judgeSafely(job), seconds: (performance.now() - start) / 1000 };
  });
  parentPort!.postMessage(judged);
});
parentPort!.postMessage('ready');
