/** How many runs a second could pass the log's one lock, if nothing else took any time. */
import { randomUUID } from 'node:crypto';
import {
  DELIVERY_LIMITS,
  JUST_BEFORE,
  SERVICES,
  type LoggedEvent,
  type RunVerified,
} from '#contracts';
import { Rows, type Candidate } from '#event-store';
import { startRig } from '../stack/rig';
import { query, withClient } from '../stack/sql';
import { report, secondsFor, whole, type Scenario } from './bench';
import { finishing, openTickets } from './exchanges';
import { drive, from } from './load';
import { repeatOnRelease } from './release';

const RUNS = 16_000;
/** Enough that one is always waiting for the lock, with its text already parsed. */
const WRITERS = 3;
/** What 64 connections make of a batch, and the largest. */
const BATCH_SIZES = [32, DELIVERY_LIMITS.batchItems];

const ONE_RUN = `
  SELECT version, type, run_ticket.iso_time(at) AS at, metadata, data
  FROM run_ticket.whole_events WHERE stored_stream = $1 AND version <= 3 ORDER BY version`;

/** The arguments of one call of `append_decisions`. */
type Append = ReturnType<Rows['values']>;

/** Copies of one real run are appended to a log of their own, which no service follows. */
export const appendLock: Scenario = async (bench) => {
  const { rig } = bench;
  const [ticket] = await openTickets(rig.url, 1);
  await drive(rig.url, { next: from([finishing(ticket)]) });
  const run = await query<Candidate>(rig.postgres.url, ONE_RUN, `run:${ticket.runId}`);
  Object.assign(run[1].data, { log: (await rig.client.replay(ticket.runId)).log });
  // As they were decided, before a read made them whole.
  run[2].metadata = run[1].metadata;
  Object.assign((run[2] as Candidate & RunVerified).data.submission, { position: JUST_BEFORE });

  const bare = await startRig({ replicas: Object.fromEntries(SERVICES.map((name) => [name, 0])) });
  try {
    for (const size of BATCH_SIZES) {
      const batches = Array.from({ length: RUNS / size }, () => appendsOfBatch(run, size));
      const seconds = await secondsFor(() =>
        Promise.all(Array.from({ length: WRITERS }, () => write(bare.postgres.url, batches, size))),
      );
      report(
        `Append lock, batches of ${size}`,
        `${whole(RUNS / seconds)} runs/s, tickets included`,
      );
    }
  } finally {
    await bare.stop();
  }
  await repeatOnRelease(bench, 'append-lock', 'appendLock');
};

/** One append opens the batch's tickets, and the next finishes them. */
function appendsOfBatch([opened, ...finished]: Candidate[], size: number): Append[] {
  const [opening, finishing] = [new Rows(), new Rows()];
  for (let decision = 0; decision < size; decision++) {
    const stream = `run:${randomUUID()}`;
    const own = (event: Candidate): Candidate => ({ ...event, id: randomUUID(), stream });
    const ticket = own(opened);
    opening.add(decision, { histories: new Map([[stream, []]]), candidates: [ticket] });
    const histories = new Map<string, LoggedEvent[]>([
      [stream, [{ ...ticket, position: 0 }]],
      [`player:${stream}`, []],
    ]);
    finishing.add(decision, { histories, candidates: finished.map(own) });
  }
  return [opening.values(), finishing.values()];
}

function write(url: string, batches: Append[][], size: number): Promise<void> {
  const text = 'SELECT * FROM run_ticket.append_decisions($1, $2)';
  return withClient(url, async (client) => {
    for (let batch; (batch = batches.pop());) {
      for (const values of batch) {
        const { rowCount } = await client.query({ name: 'append', text, values });
        if (rowCount !== size) throw new Error('an append dropped a decision');
      }
    }
  });
}
