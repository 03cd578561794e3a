import { Injectable } from '@nestjs/common';
import { LIMITS, type DomainEvent, type LoggedEvent } from '#contracts';
import { firstBatch, Printed, Unavailable } from '#messaging';
import { Database, sqlState } from '#postgres';
import { Host } from '#runtime';

/** An event that asks for a place in its stream. */
export type Candidate = DomainEvent & Pick<LoggedEvent, 'stream' | 'version' | 'at'>;

const APPEND = { name: 'append', text: 'SELECT ordinal, position FROM run_ticket.append($1)' };
const END_STUCK_WRITER = {
  name: 'end-stuck-writer',
  text: 'SELECT run_ticket.end_stuck_writer() AS ended',
};
const LOCK_TIMED_OUT = '55P03';

const READ_STREAMS = {
  name: 'read-streams',
  text: 'SELECT * FROM run_ticket.read_streams($1, $2)',
};
const READ_PAGE = { name: 'read-page', text: 'SELECT * FROM run_ticket.read_page($1, $2, $3)' };
const PRINT_PAGE = {
  // Unnamed, and so planned for the table as it is now.
  name: '',
  text: `
    SELECT concat('{"position":', position, ',"stream":', to_json(stream), ',"version":', version,
      ',"type":"', type, '","at":"', run_ticket.iso(at), '","data":',
      CASE WHEN type = 'RunSubmitted' THEN data - 'log' ELSE data END, '}') AS event
    FROM run_ticket.events WHERE position > $1 AND position <= $1 + $2 ORDER BY position`,
};
const HEAD = {
  name: 'head',
  text: 'SELECT coalesce(max(position), 0) AS head FROM run_ticket.events',
};

/** The log's reads and its one write. The SQL behind them is in the first migration. */
@Injectable()
export class EventLog {
  constructor(
    private readonly database: Database,
    private readonly host: Host,
  ) {}

  /** Gives each candidate's position, or undefined where another event has taken its place. */
  async append(candidates: Candidate[]): Promise<(number | undefined)[]> {
    const positions = new Array<number | undefined>(candidates.length).fill(undefined);
    try {
      const rows = await this.database.query<{ ordinal: number; position: number }>(
        APPEND,
        JSON.stringify(candidates),
      );
      for (const { ordinal, position } of rows) positions[ordinal - 1] = position;
      return positions;
    } catch (error) {
      if (sqlState(error) !== LOCK_TIMED_OUT) throw error;
      const [{ ended }] = await this.database.query<{ ended: number }>(END_STUCK_WRITER);
      if (ended > 0) this.host.log.warn('ended a Postgres session that sat on the append lock');
      throw new Unavailable('the event log is busy');
    }
  }

  /** Each stream's events in order; an empty list for one that has none. */
  async readStreams(
    streams: string[],
    { logs }: { logs: boolean },
  ): Promise<Map<string, LoggedEvent[]>> {
    const histories = new Map(streams.map((stream) => [stream, [] as LoggedEvent[]]));
    const wanted = JSON.stringify([...histories.keys()]);
    for (const event of await this.database.query<LoggedEvent>(READ_STREAMS, wanted, logs)) {
      histories.get(event.stream)![event.version - 1] = event;
    }
    return histories;
  }

  /** As many of the next events as one message holds. */
  readPage(after: number, limit: number): Promise<LoggedEvent[]> {
    return this.database.query<LoggedEvent>(READ_PAGE, after, limit, LIMITS.messageBytes);
  }

  /** The same without logs. A rebuild reads every event this way, so none is parsed on its way. */
  async printPage(after: number, limit: number): Promise<Printed<LoggedEvent[]>> {
    const rows = await this.database.query<{ event: string }>(PRINT_PAGE, after, limit);
    const page = firstBatch(
      rows.map(({ event }) => event),
      { maxItems: limit, weigh: (event) => Buffer.byteLength(event) },
    );
    return new Printed(`[${page.join()}]`);
  }

  async head(): Promise<number> {
    return (await this.database.query<{ head: number }>(HEAD))[0].head;
  }
}
