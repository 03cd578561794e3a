import { PrismaPg } from '@prisma/adapter-pg';
import { Unavailable } from '#messaging';
import type { Database } from './database';
import { describePrismaOutage } from './outages';

/** A Prisma client on the service's pool. It is loaded at first use: its query compiler is large. */
export class LazyPrisma<Client> {
  private client: Promise<Client> | undefined;

  constructor(
    private readonly database: Database,
    private readonly create: (adapter: PrismaPg) => Promise<Client>,
  ) {}

  async query<T>(ask: (client: Client) => Promise<T>): Promise<T> {
    this.client ??= this.create(new PrismaPg(this.database.pool));
    try {
      return await ask(await this.client);
    } catch (error) {
      const summary = describePrismaOutage(error);
      throw summary ? new Unavailable(summary, { cause: error }) : error;
    }
  }
}
