import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import {
  DatabaseError,
  defaults,
  Pool,
  TypeOverrides,
  types,
  type Client,
  type PoolConfig,
  type QueryResultRow,
} from 'pg';
import { DELIVERY_LIMITS, LOG_LIMITS, PLATFORM_LIMITS } from '#contracts';
import { Bus, Unavailable } from '#messaging';
import { Dependencies, Log, required, Settings, wholeEnvironment } from '#runtime';
import { clientFor } from './channel-binding';
import { describeOutage, suggestsFailover } from './outages';
import { openSession } from './session';
import { isFullyVerified, targetOf, type Target } from './ssl-mode';

/** A statement that each connection prepares once, unless it goes through a pooler. */
export interface Statement {
  name: string;
  text: string;
}

export type SnapshotQuery = <Row>(text: string, ...values: unknown[]) => Promise<Row[]>;

export interface SnapshotOptions {
  statementMs?: number;
  /** Ends the read, so that a stopping service need not wait for it. */
  signal?: AbortSignal;
}

const PING = { name: 'ping', text: 'SELECT NOT pg_is_in_recovery() AS up' };
const SERVER = { name: 'server', text: 'SELECT pg_postmaster_start_time()::text AS started' };

/**
 * A service's connection pool. Nothing is kept in a session from one transaction to the next, so a
 * pooler in transaction mode can stand between.
 */
@Injectable()
export class Database implements OnApplicationShutdown {
  /** The test kit's entry file replaces it. */
  static openPool = (config: PoolConfig): Pool => new Pool(config);

  readonly pool: Pool;
  private readonly target: Target;
  /** Unknown until the first connection. Once a pooler has been met, it stays false. */
  private direct: boolean | undefined;
  private outageLoggedAt = -Infinity;

  constructor(
    settings: Settings,
    private readonly log: Log,
    { name }: Bus,
    dependencies?: Dependencies,
  ) {
    dependencies?.watch('postgres', () => this.isUp());
    this.target = targetOf(required(settings.databaseUrl, 'DATABASE_URL'));
    // A service's second pool would only say it again.
    if (this.target.lenient && new.target === Database) log.warn(this.target.lenient.warning);
    // pg looks for it at each connection, and by then it is withheld from the games.
    defaults.password = wholeEnvironment().PGPASSWORD;

    // Positions and scores are safe integers, so nothing is lost.
    const parsers = new TypeOverrides();
    parsers.setTypeParser(types.builtins.INT8, Number);

    this.pool = Database.openPool({
      Client: clientFor(this.target.url),
      connectionString: this.target.url,
      // `migrate` takes a bare name for that of an older service.
      application_name: `replayboard ${name}`,
      types: parsers,
      max: LOG_LIMITS.poolConnections,
      idleTimeoutMillis: 60_000,
      keepAlive: true,
      keepAliveInitialDelayMillis: PLATFORM_LIMITS.keepAliveMs,
      onConnect: (client) => this.welcome(client as Client),
      connectionTimeoutMillis: LOG_LIMITS.connectMs,
      query_timeout: LOG_LIMITS.statementMs + 500,
    });
    this.pool.on('error', (error) =>
      log.warn({ cause: error.message }, 'lost a Postgres connection'),
    );
    this.pool.on('release', (error: unknown) => {
      if (error && error !== true && suggestsFailover(error)) this.closeIdleConnections();
    });
  }

  /** Throws Unavailable in an outage, after which a write may or may not have been committed. */
  async query<Row extends QueryResultRow>(
    { name, text }: Statement,
    ...values: unknown[]
  ): Promise<Row[]> {
    try {
      const config = { name: this.direct ? name : undefined, text, values };
      return (await this.pool.query<Row>(config)).rows;
    } catch (error) {
      throw this.explain(error);
    }
  }

  /** Gives `read` one unchanging view of the database, and time for statements over all of it. */
  inSnapshot<T>(
    read: (query: SnapshotQuery) => Promise<T>,
    { statementMs = LOG_LIMITS.snapshotStatementMs, signal }: SnapshotOptions = {},
  ): Promise<T> {
    return this.transact(
      'BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY',
      async (client, done) => {
        const hangUp = (): void => void client.end();
        if (signal?.aborted) hangUp();
        signal?.addEventListener('abort', hangUp, { signal: done });
        const [{ started }] = await this.queryOn(client)<{ started: string }>(SERVER.text);
        void this.endAtFailover(client, started, done);
        const query = this.queryOn(client, statementMs);
        await query(`SET LOCAL statement_timeout = ${statementMs}`);
        return read(query);
      },
    );
  }

  /** One transaction. Postgres ends it if this process is silent for `idleMs`, so its row locks serve as leases. */
  inTransaction<T>(idleMs: number, work: (query: SnapshotQuery) => Promise<T>): Promise<T> {
    const begin = `BEGIN; SET LOCAL idle_in_transaction_session_timeout = ${idleMs}`;
    return this.transact(begin, async (client) => {
      const query = this.queryOn(client);
      const signOfLife = setInterval(() => query('SELECT').catch(() => undefined), idleMs / 3);
      const result = await work(query).finally(() => clearInterval(signOfLife));
      // It waits for any sign of life, and fails if one has ended the transaction.
      await query('SELECT');
      return result;
    });
  }

  /** Answers promptly, also while the server hangs. A standby does not count. */
  isUp(): Promise<boolean> {
    const answered = this.query<{ up: boolean }>(PING).then(
      ([{ up }]) => up,
      () => false,
    );
    return Promise.race([answered, sleep(LOG_LIMITS.pingMs, false, { ref: false })]);
  }

  onApplicationShutdown(): Promise<void> {
    return this.pool.end();
  }

  private async transact<T>(
    begin: string,
    work: (client: Client, done: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const client = await this.pool.connect().catch((error: unknown) => {
      throw this.explain(error);
    });
    // The statement in flight, or the next one, fails as well.
    const ignore = (): void => undefined;
    client.on('error', ignore);
    const query = this.queryOn(client as unknown as Client);
    const done = new AbortController();
    let committed = false;
    try {
      await query(begin);
      const result = await work(client as unknown as Client, done.signal);
      await query('COMMIT');
      committed = true;
      return result;
    } finally {
      done.abort();
      if (committed) client.off('error', ignore);
      // Closing the connection ends the transaction, whatever state it is in.
      client.release(!committed);
    }
  }

  /** Each statement waits for the one before it, as pg wants. */
  private queryOn(client: Client, statementMs?: number): SnapshotQuery {
    let last: Promise<unknown> = Promise.resolve();
    return async (text, ...values) => {
      const config = { text, values, query_timeout: statementMs };
      const answered = last.then(() => client.query(config));
      last = answered.catch(() => undefined);
      try {
        return (await answered).rows;
      } catch (error) {
        throw this.explain(error);
      }
    };
  }

  private async welcome(client: Client): Promise<void> {
    // A server that has once proved who it is must go on doing so.
    const { lenient } = this.target;
    if (lenient && isFullyVerified(client)) this.pool.options.connectionString = lenient.strictUrl;

    const { direct } = await openSession(client);
    if (!direct && this.direct !== false) this.log.info('Postgres is behind a pooler');
    this.direct = direct && this.direct !== false;
  }

  /** After a failover, each of them would otherwise hang, or refuse a write, when it is next used. */
  private closeIdleConnections(): void {
    for (let left = this.pool.idleCount - this.pool.waitingCount; left > 0; left--) {
      this.pool.connect((_error, client) => client?.release(true));
    }
  }

  /** Ends a long read that would hang, once the pool reaches a server that `started` at another time. */
  private async endAtFailover(reader: Client, started: string, done: AbortSignal): Promise<void> {
    for (;;) {
      await sleep(PLATFORM_LIMITS.failoverCheckMs, undefined, { ref: false });
      if (done.aborted) return;
      const [now] = await this.query<{ started: string }>(SERVER).catch(() => []);
      if (!done.aborted && now && now.started !== started) return reader.end();
    }
  }

  /** An outage becomes Unavailable. Its cause may name hosts and roles, so only the log gets it. */
  private explain(error: unknown): unknown {
    const summary = describeOutage(error);
    if (!summary) return error;
    if (performance.now() - this.outageLoggedAt > DELIVERY_LIMITS.outageLogIntervalMs) {
      this.outageLoggedAt = performance.now();
      const { message, code } = error as NodeJS.ErrnoException;
      this.log.warn({ cause: message || code }, summary);
    }
    return new Unavailable(summary, { cause: error });
  }
}

/** The SQLSTATE behind an error from `Database.query`, if the server gave one. */
export function sqlState(error: unknown): string | undefined {
  const source = error instanceof Unavailable ? error.cause : error;
  return source instanceof DatabaseError ? source.code : undefined;
}
