import { jetstreamManager, type JetStreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { FEED_STREAM, JOB_QUEUE } from '#contracts';
import { serverOptions } from '../../libs/messaging/connection';
import { callees } from './control-calls';
import { query } from './sql';
import type { ServiceCalls } from './test-entry';

/** Leaves the rows that `migrate` makes. DELETE is far quicker than TRUNCATE for so few. */
const EMPTY_TABLES = `
  DO $$ DECLARE each record; BEGIN
    -- No foreign key is checked, and no trigger fires but the one that keeps the log append-only.
    SET LOCAL session_replication_role = replica;
    ALTER TABLE run_ticket.events DISABLE TRIGGER append_only;
    SET LOCAL synchronous_commit = off;
    FOR each IN SELECT schemaname, tablename FROM pg_tables
      WHERE schemaname IN ('run_ticket', 'leaderboard') AND tablename NOT IN ('migrations', 'erasure_key')
    LOOP
      EXECUTE format(
        CASE each.tablename WHEN 'followers' THEN 'UPDATE %I.%I SET position = 0' ELSE 'DELETE FROM %I.%I' END,
        each.schemaname, each.tablename);
    END LOOP;
    ALTER TABLE run_ticket.events ENABLE ALWAYS TRIGGER append_only;
    PERFORM setval(pg_get_serial_sequence('leaderboard.generations', 'id'), 1, false);
    INSERT INTO leaderboard.generations (state) VALUES ('live');
  END $$`;

/** The gateway and the verifiers go on running. Of the log, a gateway holds only which modes exist. */
export async function whileHalted(dir: string, work: () => Promise<unknown>): Promise<void> {
  // In this order, since run-ticket may be waiting for the leaderboard's answer.
  const tiers = ['run-ticket', 'leaderboard'].map((role) => callees<ServiceCalls>(dir, role));
  try {
    for (const tier of tiers) await Promise.all(tier.map((call) => call('halt')));
    await work();
    await Promise.all(callees<ServiceCalls>(dir, 'gateway').map((call) => call('forgetModes')));
  } finally {
    await Promise.all(tiers.flat().map((call) => call('resume')));
  }
}

export const emptyTables = (ownerUrl: string): Promise<unknown> => query(ownerUrl, EMPTY_TABLES);

/** A queue's consumers are the services' own, and stay. */
export const emptyQueue = (natsUrl: string): Promise<void> =>
  onStream(natsUrl, JOB_QUEUE.stream, ({ streams }, name) => streams.purge(name));

export const emptyFeed = (natsUrl: string): Promise<void> =>
  onStream(natsUrl, FEED_STREAM.stream, async ({ streams, consumers }, name) => {
    for await (const consumer of consumers.list(name)) await consumers.delete(name, consumer.name);
    await streams.purge(name);
  });

/** Does nothing if there is no such stream. */
async function onStream(
  natsUrl: string,
  name: string,
  work: (manager: JetStreamManager, name: string) => Promise<unknown>,
): Promise<void> {
  const connection = await connect(serverOptions(natsUrl));
  try {
    const manager = await jetstreamManager(connection, { checkAPI: false });
    if ((await manager.streams.names().next()).includes(name)) await work(manager, name);
  } finally {
    await connection.close();
  }
}
