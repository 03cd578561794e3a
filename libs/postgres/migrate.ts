import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Client, escapeLiteral } from 'pg';
import { PACKAGE_ROOT, required, type Settings } from '#runtime';

const MIGRATION_LOCK = 7_460_002;

/**
 * Brings each service's schema up to date, as the owner of it all. Where a service's password is
 * set, it also makes that service's role and sets its rights. Safe to repeat, also concurrently.
 */
export async function migrate(settings: Settings, log: (line: string) => void): Promise<void> {
  const services = [
    {
      folder: 'run-ticket',
      schema: 'run_ticket',
      role: 'replayboard_run_ticket',
      password: settings.runTicketDbPassword,
    },
    // Postgres shows a role in process titles, where `pkill -f leaderboard` must not find it.
    {
      folder: 'leaderboard',
      schema: 'leaderboard',
      role: 'replayboard_boards',
      password: settings.leaderboardDbPassword,
    },
  ];
  const { runner } = await import('node-pg-migrate');
  const client = new Client({
    connectionString: required(settings.databaseUrl, 'DATABASE_URL'),
    connectionTimeoutMillis: 10_000,
  });
  // The query in flight fails with the same error.
  client.on('error', () => undefined);
  await client.connect();
  try {
    await client.query('SELECT pg_advisory_lock($1)', [MIGRATION_LOCK]);
    for (const { folder, schema, role, password } of services) {
      const home = join(PACKAGE_ROOT, 'services', folder);
      const applied = await runner({
        dbClient: client,
        dir: join(home, 'migrations'),
        direction: 'up',
        schema,
        createSchema: true,
        migrationsTable: 'migrations',
        singleTransaction: true,
        noLock: true,
        log: () => undefined,
      });
      for (const { name } of applied) log(`migrated ${folder}: ${name}`);
      if (password) await grant(client, role, password, join(home, 'grants.sql'));
    }
    if (!settings.erasureKey) {
      const keep = 'INSERT INTO run_ticket.erasure_key (key) VALUES ($1) ON CONFLICT DO NOTHING';
      await client.query(keep, [randomBytes(32).toString('hex')]);
    }
  } finally {
    await client.end();
  }
}

/** Rights are not a migration: roles belong to the cluster, and a dump restored elsewhere has none. */
async function grant(client: Client, role: string, password: string, file: string): Promise<void> {
  const { rowCount } = await client.query('SELECT FROM pg_roles WHERE rolname = $1', [role]);
  await client.query(
    `${rowCount ? 'ALTER' : 'CREATE'} ROLE ${role} LOGIN PASSWORD ${escapeLiteral(password)}`,
  );
  await client.query(await readFile(file, 'utf8'));
}
