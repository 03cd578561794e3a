import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { DatabaseError, Pool, TypeOverrides, types, type QueryResultRow } from 'pg';
import { Unavailable } from '#messaging';
import { Host, required } from '#runtime';

/** A statement that each connection prepares once. */
export interface Statement {
  name: string;
  text: string;
}

export type SnapshotQuery = <Row>(text: string, ...values: unknown[]) => Promise<Row[]>;

/** `pg` has no time-outs of its own, and a frozen server would hold every request for ever. */
const STATEMENT_TIMEOUT_MS = 5000;
const SNAPSHOT_TIMEOUT_MS = 300_000;
const CONNECT_TIMEOUT_MS = 2000;

/** SQLSTATE classes: connection, resources, lock time-outs, shutdowns and cancellations. */
const OUTAGE = /^(08|53|55P03|57)/;

/** A service's connection pool. Every write is one statement in autocommit. */
@Injectable()
export class Database implements OnApplicationShutdown {
  readonly pool: Pool;

  constructor(host: Host) {
    // Positions and scores are safe integers, so nothing is lost.
    const parsers = new TypeOverrides();
    parsers.setTypeParser(types.builtins.INT8, Number);

    this.pool = new Pool({
      connectionString: required(host.settings.databaseUrl, 'DATABASE_URL'),
      application_name: host.service,
      types: parsers,
      max: 8,
      idleTimeoutMillis: 60_000,
      keepAlive: true,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      statement_timeout: STATEMENT_TIMEOUT_MS,
      query_timeout: STATEMENT_TIMEOUT_MS + 500,
    });
    this.pool.on('error', (error) =>
      host.log.warn({ cause: error.message }, 'lost a Postgres connection'),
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
      const config = { text, values, query_timeout: SNAPSHOT_TIMEOUT_MS };
      return (await client.query(config)).rows;
    };
    try {
      await query('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY');
      await query(`SET LOCAL statement_timeout = ${SNAPSHOT_TIMEOUT_MS}`);
      return await read(query);
    } finally {
      // Closing the connection ends the transaction, whatever state it is in.
      client.release(true);
    }
  }

  isUp(): Promise<boolean> {
    return this.query({ name: 'ping', text: 'SELECT 1' }).then(
      () => true,
      () => false,
    );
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
