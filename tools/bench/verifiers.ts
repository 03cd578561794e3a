/** How a backlog drains with more verifiers. Its rules wait and do not work, so that two cores can show it. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startRig, type Rig } from '../stack/rig';
import { isCaughtUp, report, secondsFor, untilOverview, whole } from './bench';
import { openTickets, submitting } from './exchanges';
import { drive, from } from './load';

const RUNS = 400;
const GAME = `exports.game = { slug: 'slow', name: 'Slow', rulesVersion: 1, rules: { 1: {
  parse: ({ log }) => ({ ok: true, value: { log, durationMs: 0 } }),
  replay: () => ({ score: Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 150).length }),
} } };`;

async function replaysSoFar(rig: Rig): Promise<number> {
  const { verifiers } = await rig.client.admin.overview();
  return verifiers.reduce((sum, { jobs }) => sum + jobs, 0);
}

/** The verifiers are frozen while the backlog builds, so that their start is not in the time. */
async function drain(rig: Rig): Promise<number> {
  const verifiers = rig.replicas('replay-verifier');
  const before = await replaysSoFar(rig);
  const submissions = (await openTickets(rig.url, RUNS, 'slow')).map(({ runId }) =>
    submitting(runId, '{"log":"x"}'),
  );
  for (const verifier of verifiers) verifier.pause();
  await drive(rig.url, { next: from(submissions), connections: 8 });
  for (const verifier of verifiers) verifier.resume();

  const seconds = await secondsFor(() => untilOverview(rig, isCaughtUp));
  const replays = whole((await replaysSoFar(rig)) - before);
  const name = `Runs of 150 ms, ${verifiers.length} verifier${verifiers.length > 1 ? 's' : ''}`;
  report(name, `${RUNS} in ${seconds.toFixed(1)} s, with ${replays} replays`);
  return seconds;
}

export async function measureVerifiers(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'replayboard-bench-'));
  writeFileSync(join(folder, 'slow.cjs'), GAME);
  const rig = await startRig({ env: { GAME_MODULES: join(folder, 'slow.cjs') } });
  try {
    const alone = await drain(rig);
    for (let count = 1; count < 8; count++) await rig.addReplica('replay-verifier');
    report('Eight verifiers, over one', `${(alone / (await drain(rig))).toFixed(1)} × the rate`);
  } finally {
    await rig.stop();
    rmSync(folder, { recursive: true });
  }
}
