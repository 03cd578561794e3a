import { Client } from 'pg';

/** One statement, on a connection of its own. */
export async function query<Row extends object>(
  url: string,
  text: string,
  ...values: unknown[]
): Promise<Row[]> {
  const client = new Client({ connectionString: url });
  // The statement fails as well.
  client.on('error', () => undefined);
  try {
    await client.connect();
    return (await client.query<Row>(text, values)).rows;
  } finally {
    await client.end();
  }
}
