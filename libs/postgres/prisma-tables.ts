import { PrismaPg } from '@prisma/adapter-pg';
import { Unavailable } from '#messaging';
import type { Database } from './database';
import { describePrismaOutage } from './outages';

/** A service's Prisma client, on one of its pools. An outage becomes Unavailable, as in `Database`. */
export class PrismaTables<Client> {
  private readonly client: Client;

  constructor(database: Database, PrismaClient: new (options: { adapter: PrismaPg }) => Client) {
    this.client = new PrismaClient({ adapter: new PrismaPg(database.pool) });
  }

  async query<T>(ask: (client: Client) => Promise<T>): Promise<T> {
    try {
      return await ask(this.client);
    } catch (error) {
      const summary = describePrismaOutage(error);
      throw summary ? new Unavailable(summary, { cause: error }) : error;
    }
  }
}

/** A filter for a column that holds this text. Prisma's own `contains` takes `%` and `_` for wildcards. */
export function containing(text: string): { contains: string } {
  return { contains: text.replace(/[\\%_]/g, '\\$&') };
}
