import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { DatabaseError, Pool, TypeOverrides, types, type QueryResultRow } from 'pg';
import { LOG_LIMITS } from '#contracts';
import { Bus, Unavailable } from '#messaging';
import { Log, required, Settings } from '#runtime';

/** A statement that each connection prepares once. */
export interface Statement {
  name: string;
  text: string;
}

export type SnapshotQuery = <Row>(text: string, ...values: unknown[]) => Promise<Row[]>;

/** SQLSTATE classes: connection, resources, lock time-outs, shutdowns and cancellations. */
const OUTAGE = /^(08|53|55P03|57)/;

/** A service's connection pool. Every write is one statement in autocommit. */
@Injectable()
export class Database implements OnApplicationShutdown {
  readonly pool: Pool;

  constructor(settings: Settings, log: Log, { name }: Bus) {
    // Positions and scores are safe integers, so nothing is lost.
    const parsers = new TypeOverrides();
    parsers.setTypeParser(types.builtins.INT8, Number);

    this.pool = new Pool({
      connectionString: required(settings.databaseUrl, 'DATABASE_URL'),
      application_name: name,
      types: parsers,
      max: LOG_LIMITS.poolConnections,
      idleTimeoutMillis: 60_000,
      keepAlive: true,
      // Prisma's adapter drops a time's offset, so every session must print times in UTC.
      onConnect: (client) => client.query("SET TIME ZONE 'UTC'"),
      connectionTimeoutMillis: LOG_LIMITS.connectMs,
      statement_timeout: LOG_LIMITS.statementMs,
      query_timeout: LOG_LIMITS.statementMs + 500,
    });
    this.pool.on('error', (error) =>
      log.warn({ cause: error.message }, 'lost a Postgres connection'),
    );
  }

  /** Throws Unavailable in an outage, after which a write may or may not have been committed. */
  async query<Row extends QueryResultRow>(
    statement: Statement,
    ...values: unknown[]
  ): Promise<Row[]> {
    try {
      return (await this.pool.query<Row>({ ...statement, values })).rows;
    } catch (error) {
      if (error instanceof DatabaseError && !OUTAGE.test(error.code ?? '')) throw error;
      throw new Unavailable('Postgres is out of reach', { cause: error });
    }
  }

  /** Gives `read` one unchanging view of the database, and time for statements over all of it. */
  async inSnapshot<T>(read: (query: SnapshotQuery) => Promise<T>): Promise<T> {
    const client = await this.pool.connect();
    // The statement in flight, or the next one, fails as well.
    client.on('error', () => undefined);
    const query: SnapshotQuery = async (text, ...values) => {
      const config = { text, values, query_timeout: LOG_LIMITS.snapshotStatementMs };
      return (await client.query(config)).rows;
    };
    try {
      await query('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY');
      await query(`SET LOCAL statement_timeout = ${LOG_LIMITS.snapshotStatementMs}`);
      return await read(query);
    } finally {
      // Closing the connection ends the transaction, whatever state it is in.
      client.release(true);
    }
  }

  /** Answers promptly, also while the server hangs. */
  isUp(): Promise<boolean> {
    const answered = this.query({ name: 'ping', text: 'SELECT 1' }).then(
      () => true,
      () => false,
    );
    return Promise.race([answered, sleep(LOG_LIMITS.pingMs, false, { ref: false })]);
  }

  onApplicationShutdown(): Promise<void> {
    return this.pool.end();
  }
}

/** The SQLSTATE behind an error from `Database.query`, if the server gave one. */
export function sqlState(error: unknown): string | undefined {
  const source = error instanceof Unavailable ? error.cause : error;
  return source instanceof DatabaseError ? source.code : undefined;
}
