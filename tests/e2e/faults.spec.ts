import { FAULTS } from '../../tools/faults/faults';
import { report } from '../../tools/faults/report';
import { runTrial } from '../../tools/faults/trial';
import { NO_FINDINGS, wrongAnswers } from './fixtures/under-load';

const SMALL = { seed: 1, runs: 1, rate: 60, env: { REPLAY_TIME_LIMIT_MS: '1000' } };

test('no acknowledged run is lost, doubled or misjudged in a round of every short fault', async () => {
  const kinds = FAULTS.filter(({ name }) => name !== 'long-nats-outage');
  const trial = await runTrial({ ...SMALL, kinds, faults: kinds.length, replicas: 2 });

  expect(trial.findings).toEqual(NO_FINDINGS);
  expect(wrongAnswers(trial.ledger)).toEqual([]);
  expect(trial.recoveryMs).toBeDefined();
  expect(new Set(trial.faults).size).toBe(kinds.length);
  expect(trial.ledger.acknowledged).toBeGreaterThan(100);
}, 300_000);

test('without the reconciler, a wiped broker loses runs, and the harness says so', async () => {
  const trial = await runTrial({
    ...SMALL,
    kinds: FAULTS.filter(({ name }) => name === 'wipe-nats'),
    faults: 1,
    replicas: 1,
    reconciler: false,
    // Long enough for the queue to redeliver whatever it still had.
    patienceMs: 7000,
  });

  const acknowledged = trial.findings.lost.filter((id) => trial.ledger.runs.get(id).acknowledged);
  expect(acknowledged.length).toBeGreaterThan(0);
  expect({ ...trial.findings, lost: [] }).toEqual(NO_FINDINGS);
  expect(report(trial).passed).toBe(false);
});
