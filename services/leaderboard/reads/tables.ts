import { Injectable } from '@nestjs/common';
import { Database, LazyPrisma } from '#postgres';
import type { PrismaClient } from '../generated/client';

/** The typed way to the tables, for reads that are varied rather than hot. */
@Injectable()
export class Tables extends LazyPrisma<PrismaClient> {
  constructor(database: Database) {
    super(database, async (adapter) => {
      const { PrismaClient } = await import('../generated/client.js');
      return new PrismaClient({ adapter });
    });
  }
}
