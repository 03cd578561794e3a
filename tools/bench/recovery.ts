/** How long the stack takes over work that has piled up. */
import { tidehook } from '#games';
import { waitFor } from '../harness/waiting';
import { query } from '../stack/sql';
import {
  isCaughtUp,
  PATIENTLY,
  report,
  secondsFor,
  untilOverview,
  WAIT_LIMIT_MS,
  whole,
  type Scenario,
} from './bench';
import { openTickets, submitting } from './exchanges';
import { drive, from } from './load';
import { longRun } from './long-run';
import { tidyUp, untilSnapshots } from './seed-log';
import { memoryOf } from './usage';

const LONG_RUNS = 600;
const RETIRED = "SELECT FROM leaderboard.generations WHERE state = 'retired'";

export const rebuild: Scenario = async ({ rig }) => {
  const before = await rig.client.scores();
  const seconds = await secondsFor(async () => {
    const { generation } = await rig.client.admin.rebuild();
    await untilOverview(
      rig,
      (overview) => isCaughtUp(overview) && overview.projection?.generation === generation,
    );
  });
  const { changed } = (await rig.client.admin.overview()).projection!.lastRebuild!;
  if (changed > 0 || JSON.stringify(await rig.client.scores()) !== JSON.stringify(before))
    throw new Error('the rebuilt board differs');
  report(`Rebuild of ${whole(before.total)} runs`, `${seconds.toFixed(1)} s`);

  const isCleared = async () => (await query(rig.postgres.url, RETIRED)).length === 0;
  await waitFor('the old tables to be cleared', isCleared, PATIENTLY);
  await untilSnapshots(rig.postgres.url);
  await tidyUp(rig.postgres.url);
};

export const restart: Scenario = async ({ rig }) => {
  const [leaderboard] = rig.replicas('leaderboard');
  const { total } = await rig.client.scores();
  await leaderboard.kill();
  const seconds = await secondsFor(async () => {
    await leaderboard.start().ready(WAIT_LIMIT_MS);
    if ((await rig.client.scores()).total !== total) throw new Error('the board lost runs');
  });
  const peak = whole(memoryOf(rig, 'leaderboard', 'VmHWM'));
  report('Leaderboard ready after a kill', `${seconds.toFixed(1)} s, with at most ${peak} MB`);
};

/** The verifiers are frozen while the backlog builds, so that their start is not in the time. */
export const backlog: Scenario = async ({ rig }) => {
  const { seed, play, score } = longRun();
  const body = JSON.stringify({ name: 'long', log: play.log });
  for (const count of [1, 2]) {
    if (count === 2) await rig.addReplica('replay-verifier');
    const verifiers = rig.replicas('replay-verifier');
    for (let each = 0; each < LONG_RUNS; each++) await rig.nextSeed(seed);
    const tickets = await openTickets(rig.url, LONG_RUNS, tidehook.game.slug);
    for (const verifier of verifiers) verifier.pause();
    const submissions = tickets.map(({ runId }) => submitting(runId, body));
    await drive(rig.url, { next: from(submissions), connections: 8 });

    for (const verifier of verifiers) verifier.resume();
    const seconds = await secondsFor(() => untilOverview(rig, isCaughtUp));
    for (const { runId } of tickets) {
      if ((await rig.client.run(runId)).verifiedScore !== score)
        throw new Error(`${runId} has the wrong score`);
    }
    report(
      `Three-hour runs, ${count} verifier${count > 1 ? 's' : ''}`,
      `${LONG_RUNS} in ${seconds.toFixed(1)} s = ${whole(LONG_RUNS / seconds)}/s`,
    );
  }
  await rig.replicas('replay-verifier')[1].stop();
};
