import { FAULTS, SABOTAGE } from '../../tools/faults/faults';
import { report } from '../../tools/faults/report';
import { runTrial } from '../../tools/faults/trial';
import { NO_FINDINGS, wrongAnswers } from '../e2e/fixtures/under-load';

const SMALL = { seed: 1, runs: 1, rate: 60, atOnce: 6, env: { REPLAY_TIME_LIMIT_MS: '1000' } };

test('no run, account, act, round or delivery is lost, doubled or misjudged in a round of every short fault', async () => {
  const kinds = FAULTS.filter(({ needs, alone }) => !needs && !alone);
  const trial = await runTrial({ ...SMALL, kinds, faults: kinds.length, replicas: 2 });

  const answers = wrongAnswers(trial.ledger);
  const aftermath = [...Object.values(trial.aftermath).flat(), ...trial.feed];
  expect(trial.sums).toEqual([]);
  expect({ ...trial.findings, ...trial.records, answers, aftermath }).toEqual({
    ...NO_FINDINGS,
    ...{ accounts: [], acts: [], podiums: [], traces: [], answers: [], aftermath: [] },
  });
  expect(trial.recoveryMs).toBeDefined();
  expect(trial.faults.filter(({ recoveryMs }) => recoveryMs === Infinity)).toEqual([]);
  expect(new Set(trial.faults.map(({ name }) => name)).size).toBe(kinds.length);

  // The checks had something to find fault with.
  const runs = [...trial.ledger.runs.values()].filter(({ acknowledged }) => acknowledged);
  expect(runs.length).toBeGreaterThan(100);
  expect(new Set(runs.map(({ due }) => due)).size).toBe(4);
  expect(runs.some(({ player }) => player.playerId)).toBe(true);
  expect(runs.some(({ player }) => player.erased)).toBe(true);
  expect(trial.ledger.acts.size).toBeGreaterThan(0);
  expect(new Set(runs.map(({ receipts }) => receipts)).size).toBe(3);
  expect(runs.some(({ copiedFrom }) => copiedFrom)).toBe(true);
  const refusals = trial.ledger.rounds.flatMap(({ entrants }) =>
    entrants.flatMap((each) => each.refusals),
  );
  expect(refusals).toContain('no_attempts_left');
  const { posts } = trial;
  expect(posts.some(({ accepted }) => !accepted)).toBe(true);
  expect(posts.some(({ message }) => message.type === 'competition.final')).toBe(true);
}, 300_000);

test('when Postgres forgets what it committed, the harness reports the lost runs', async () => {
  const trial = await runTrial({ ...SMALL, kinds: [SABOTAGE], faults: 1, replicas: 1 });

  const acknowledged = trial.findings.lost.filter((id) => trial.ledger.runs.get(id).acknowledged);
  expect(acknowledged.length).toBeGreaterThan(0);
  expect(report(trial).passed).toBe(false);
});
