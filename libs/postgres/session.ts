import type { Client } from 'pg';
import { LOG_LIMITS } from '#contracts';
import { StandbyError } from './outages';

/**
 * What a service's statements count on. A pooler shares sessions among its clients, so these must
 * not be set on one; `migrate` makes them the defaults of the services' roles for that case.
 */
export const SESSION_SETTINGS = {
  statement_timeout: String(LOG_LIMITS.statementMs),
  // An append must see what the previous holder of its lock wrote.
  default_transaction_isolation: 'read committed',
};

/**
 * PgBouncer keeps these two for each of its clients. Prisma's adapter drops a time's offset, so
 * every session must print times in UTC.
 */
const GREETING = `
  SELECT pg_backend_pid() AS pid, pg_is_in_recovery() AS standby,
    set_config('TimeZone', 'UTC', false), set_config('DateStyle', 'ISO', false)`;

const SET_ALL = Object.entries(SESSION_SETTINGS)
  .map(([name, value]) => `SET ${name} = '${value}'`)
  .join('; ');

/** Readies a new connection, and says whether it has a session of its own, as none does behind a pooler. */
export async function openSession(client: Client): Promise<{ direct: boolean }> {
  const ask = (text: string) => {
    const config = { text, query_timeout: LOG_LIMITS.connectMs };
    return client.query<{ pid: number; standby: boolean }>(config);
  };
  const [{ pid, standby }] = (await ask(GREETING)).rows;
  if (standby) throw new StandbyError();
  // Postgres greets a client with its process's id, and a pooler with one that it has made up.
  const direct = pid === (client as Client & { processID: number }).processID;
  if (direct) await ask(SET_ALL);
  return { direct };
}
