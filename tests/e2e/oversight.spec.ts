import { errors } from '@nats-io/transport-node';
import { Client } from 'pg';
import { FINISH_SUBJECTS, JOB_QUEUE, jobSubject, requestSubject, SERVICES } from '#contracts';
import { startRig } from '../../tools/stack/rig';
import { withNats } from './fixtures/broker';
import { metric } from './fixtures/metric';
import { until } from './fixtures/until';

const requestId = 'follow-me';

let rig, runId;
beforeAll(async () => {
  rig = await startRig();
  const { ticket, submission } = await rig.prepareRun({ maxActions: 40 });
  runId = ticket.runId;
  await fetch(`${rig.url}/api/runs/${runId}/finish`, {
    method: 'POST',
    headers: { 'x-request-id': requestId },
    body: JSON.stringify(submission),
  });
});
afterAll(() => rig?.stop());

describe('metrics', () => {
  test.each([
    ['gateway', 'replayboard_http_request_duration_seconds_count', '/finish'],
    ['run-ticket', 'replayboard_events_appended_total', 'RunVerified'],
    ['run-ticket', 'replayboard_nats_request_duration_seconds_count', 'replayboard.replayed'],
    ['replay-verifier', 'replayboard_replay_duration_seconds_count', 'surge'],
    ['replay-verifier', 'replayboard_jobs_total', 'verified'],
  ])('%s counts the run in %s', (service, name, label) =>
    until(async () => expect(await metric(rig.replicas(service)[0], name, label)).toBe(1)),
  );

  test.each([
    ['run-ticket', 'replayboard_backlog_runs'],
    ['run-ticket', 'replayboard_oldest_pending_age_seconds'],
    ['leaderboard', 'replayboard_projection_lag_events'],
  ])('%s at rest has %s at 0', (service, name) =>
    until(async () => expect(await metric(rig.replicas(service)[0], name)).toBe(0)),
  );

  test.each(['/metrics', '/api/metrics'])('%s is not on the public port', async (path) => {
    expect((await fetch(rig.url + path)).status).toBe(404);
  });
});

test.each(SERVICES)('%s logs only JSON, with the ids of the request and the run', (service) =>
  until(() => {
    const lines = rig
      .replicas(service)[0]
      .logs()
      .map((line) => JSON.parse(line));
    expect(lines).toContainEqual(expect.objectContaining({ service, requestId, runId }));
  }),
);

describe('NATS refuses', () => {
  const VERDICTS = requestSubject('run-ticket.verdicts');
  const SURGE = { game: 'surge', rulesVersion: 1 };

  test.each([
    ['gateway', 'publish', VERDICTS],
    ...['replayed', 'replaying', 'committed', 'ranked', 'answered'].map((link) => [
      'gateway',
      'publish',
      FINISH_SUBJECTS[link].replace('*', 'x'),
    ]),
    ['gateway', 'publish', jobSubject(SURGE)],
    ['gateway', 'publish', `$JS.API.CONSUMER.MSG.NEXT.${JOB_QUEUE.stream}.surge-v1`],
    ['gateway', 'subscribe', 'replayboard.received.surge-v1'],
    ['gateway', 'publish', '_INBOX.run-ticket.x'],
    ['leaderboard', 'publish', '_INBOX.replay-verifier.x'],
    ['gateway', 'publish', `$JS.API.STREAM.DELETE.${JOB_QUEUE.stream}`],
    ['gateway', 'subscribe', '_INBOX.leaderboard.>'],
    ['replay-verifier', 'publish', requestSubject('run-ticket.moderate')],
    ['replay-verifier', 'publish', FINISH_SUBJECTS.committed],
    ['replay-verifier', 'subscribe', requestSubject('run-ticket.submit')],
    ['leaderboard', 'publish', VERDICTS],
    ['leaderboard', 'subscribe', jobSubject(SURGE)],
    ['run-ticket', 'subscribe', '_INBOX.gateway.>'],
  ])('%s to %s on %s', (service, verb, subject) =>
    withNats(rig.natsUrlOf(service), async (connection) => {
      const statuses = connection.status()[Symbol.asyncIterator]();
      if (verb === 'publish') connection.publish(subject, '[]');
      else connection.subscribe(subject, { callback: () => undefined });
      expect((await statuses.next()).value).toMatchObject({
        type: 'error',
        error: { name: 'PermissionViolationError', subject },
      });
    }),
  );

  test('a client without credentials', async () => {
    await expect(withNats(`nats://${new URL(rig.natsUrl).host}`, () => null)).rejects.toThrow(
      errors.AuthorizationError,
    );
  });
});

describe('Postgres refuses', () => {
  const INSUFFICIENT_PRIVILEGE = '42501';

  test.each([
    ['run-ticket', "INSERT INTO run_ticket.events VALUES (999, 's', 1, 't', now(), '{}')"],
    ['run-ticket', "UPDATE run_ticket.events SET type = 't'"],
    ['run-ticket', 'DELETE FROM run_ticket.events'],
    ['run-ticket', 'TRUNCATE run_ticket.events'],
    ['run-ticket', 'ALTER TABLE run_ticket.events DISABLE TRIGGER append_only'],
    ['run-ticket', 'DROP TABLE run_ticket.events CASCADE'],
    ['run-ticket', 'DROP FUNCTION run_ticket.append_decisions'],
    ['run-ticket', 'CREATE TABLE run_ticket.more ()'],
    ['run-ticket', 'SELECT FROM leaderboard.entries'],
    ['leaderboard', 'SELECT FROM run_ticket.events'],
    ['leaderboard', "SELECT run_ticket.append_decisions('{}', '{}')"],
    ['leaderboard', 'DROP TABLE leaderboard.entries CASCADE'],
  ])('%s: %s', async (service, statement) => {
    const database = new Client(rig.databaseUrls[service]);
    await database.connect();
    await expect(database.query(statement).finally(() => database.end())).rejects.toMatchObject({
      code: INSUFFICIENT_PRIVILEGE,
    });
  });
});
