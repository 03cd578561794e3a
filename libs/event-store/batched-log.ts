import { Injectable } from '@nestjs/common';
import { LOG_LIMITS } from '#contracts';
import type { Erasure } from '#domain';
import { Batcher, Unavailable } from '#messaging';
import { Database, sqlState, type Statement } from '#postgres';
import { Log } from '#runtime';
import { Rows, type Decided } from './rows';
import type { RawEvent } from './upcast';

/** One decision on its way into the log, with what else must share its commit. */
export interface Proposal extends Decided {
  /** To keep for its command's repeats. If the command has one already, nothing is appended. */
  answer?: object;
  erasure?: Erasure;
}

const READ = { name: 'read-streams', text: 'SELECT * FROM run_ticket.read_streams($1)' };
const APPEND = { name: 'append', text: 'SELECT * FROM run_ticket.append_decisions($1, $2)' };
const APPEND_ALONE = {
  name: 'append-alone',
  text: 'SELECT * FROM run_ticket.append_decision($1, $2, $3, $4, $5)',
};
const END_STUCK_WRITER = {
  name: 'end-stuck-writer',
  text: 'SELECT run_ticket.end_stuck_writer() AS ended',
};
const LOCK_TIMED_OUT = '55P03';

/** Reads and appends that arrive together share one query and one commit. No caller can tell. */
@Injectable()
export class BatchedLog {
  private readonly reads = new Batcher(isolating((streams: string[]) => this.readAll(streams)));
  private readonly appends = new Batcher(
    isolating((proposals: Proposal[]) => this.appendAll(proposals)),
    { maxBytes: LOG_LIMITS.appendBytes, weigh: logBytes },
  );

  constructor(
    private readonly database: Database,
    private readonly log: Log,
  ) {}

  read(stream: string): Promise<RawEvent[]> {
    return this.reads.add(stream);
  }

  /** The position of its first event, or undefined if it lost a race. */
  append(proposal: Proposal): Promise<number | undefined> {
    return proposal.answer || proposal.erasure
      ? this.appendAlone(proposal)
      : this.appends.add(proposal);
  }

  private async readAll(streams: string[]): Promise<RawEvent[][]> {
    const histories = new Map(streams.map((stream) => [stream, [] as RawEvent[]]));
    const wanted = JSON.stringify([...histories.keys()]);
    for (const event of await this.database.query<RawEvent>(READ, wanted)) {
      histories.get(event.stream)![event.version - 1] = event;
    }
    return streams.map((stream) => histories.get(stream)!);
  }

  private async appendAll(proposals: Proposal[]): Promise<(number | undefined)[]> {
    const rows = new Rows();
    const written = new Set<string>();
    for (const [decision, proposal] of proposals.entries()) {
      // Postgres compares each decision with the log, so races within the batch are settled here.
      if ([...proposal.histories.keys()].some((stream) => written.has(stream))) continue;
      for (const { stream } of proposal.candidates) written.add(stream);
      rows.add(decision, proposal);
    }

    const positions = new Array<number | undefined>(proposals.length).fill(undefined);
    for (const { decision, position } of await this.commit(APPEND, rows.values())) {
      positions[decision] = position;
    }
    return positions;
  }

  private async appendAlone(proposal: Proposal): Promise<number | undefined> {
    const { answer, erasure, candidates } = proposal;
    const rows = new Rows();
    rows.add(0, proposal);
    const command = answer && candidates[0].metadata.commandId;
    const values = [...rows.values(), command, JSON.stringify(answer), JSON.stringify(erasure)];
    return (await this.commit(APPEND_ALONE, values))[0]?.position;
  }

  private async commit(
    statement: Statement,
    values: unknown[],
  ): Promise<{ decision: number; position: number }[]> {
    try {
      return await this.database.query(statement, ...values);
    } catch (error) {
      if (sqlState(error) !== LOCK_TIMED_OUT) throw error;
      const [{ ended }] = await this.database.query<{ ended: number }>(END_STUCK_WRITER);
      if (ended > 0) this.log.warn('ended a Postgres session that sat on the append lock');
      throw new Unavailable('the event log is busy');
    }
  }
}

function logBytes({ candidates: [first] }: Proposal): number {
  return (first.data as { log?: string }).log?.length ?? 0;
}

/** If Postgres refuses a batch, each of its items goes alone, and only the faulty one fails. */
function isolating<In, Out>(
  send: (items: In[]) => Promise<Out[]>,
): (items: In[]) => Promise<(Out | Error)[]> {
  return async (items) => {
    try {
      return await send(items);
    } catch (error) {
      if (error instanceof Unavailable || items.length === 1) throw error;
      const outcomes: (Out | Error)[] = [];
      for (const item of items) outcomes.push(...(await send([item]).catch((own: Error) => [own])));
      return outcomes;
    }
  };
}
