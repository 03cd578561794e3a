import { Injectable } from '@nestjs/common';
import { Database } from '#postgres';
import type { RawEvent } from './upcast';

const HEAD = { name: 'log-head', text: 'SELECT run_ticket.head() AS head' };
const AFTER = { name: 'log-after', text: 'SELECT * FROM run_ticket.read_log($1, $2)' };

/** The two questions that any service with a database may ask of the log. */
@Injectable()
export class LogReader {
  constructor(private readonly database: Database) {}

  /** The position of the last event. */
  async head(): Promise<number> {
    return (await this.database.query<{ head: number }>(HEAD))[0].head;
  }

  /** The next `limit` events, or all that there are, without the runs' logs. */
  after(position: number, limit: number): Promise<RawEvent[]> {
    return this.database.query<RawEvent>(AFTER, position, limit);
  }
}
