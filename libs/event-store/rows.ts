/** Turns decisions into the arguments of `append_decisions`. */
import { deflateRawSync } from 'node:zlib';
import {
  EVENTS,
  JUST_BEFORE,
  LOG_LIMITS,
  type DomainEvent,
  type LoggedEvent,
  type Placement,
} from '#contracts';

/** An event that has yet to get its position. */
export type Candidate = DomainEvent & Omit<Placement, 'position'>;

export interface Decided {
  /** Every stream that the decision read, as it found it. */
  histories: Map<string, LoggedEvent[]>;
  candidates: Candidate[];
}

type Fields = Record<string, unknown>;

/** Those of the SQL type `run_ticket.batch`. */
// prettier-ignore
const COLUMNS = [
  'readers', 'read_streams', 'read_versions', 'last_ids', 'unerased',
  'decisions', 'ids', 'streams', 'versions', 'types', 'times',
  'data', 'metadata', 'players', 'personal', 'secrets', 'endings',
] as const;
type Columns = Record<(typeof COLUMNS)[number], unknown[]>;

/** The type's id in Postgres. */
const BYTEA = 17;

const DEFLATING = { level: 1, windowBits: 12, memLevel: 5, chunkSize: 1024 };

/** Setting zlib up costs far more than a short log could save, so that becomes a stored block: RFC 1951, 3.2.4. */
function deflate(log: string): Buffer {
  const length = Buffer.byteLength(log);
  if (length > LOG_LIMITS.storedLogBytes) return deflateRawSync(log, DEFLATING);
  const block = Buffer.allocUnsafe(5 + length);
  block.set([1, length, length >> 8, ~length, ~length >> 8]);
  block.write(log, 5);
  return block;
}

/** In Postgres's binary form, since pg would send hex. A hole is a null. */
function toByteaArray(items: (Buffer | undefined)[]): Buffer {
  const bytes = Buffer.allocUnsafe(
    items.reduce((sum, item) => sum + (item?.length ?? 0), 20 + 4 * items.length),
  );
  let at = 0;
  // One dimension, which may have nulls, and is counted from 1.
  for (const word of [1, 1, BYTEA, items.length, 1]) at = bytes.writeInt32BE(word, at);
  for (const item of items) {
    at = bytes.writeInt32BE(item?.length ?? -1, at);
    at += item?.copy(bytes, at) ?? 0;
  }
  return bytes;
}

/** Such a verdict is stored without its `submission` and its metadata, which a read puts back. */
function repeatsSubmission(event: Candidate, before: Candidate | undefined): boolean {
  if (event.type !== 'RunVerified' || before?.type !== 'RunSubmitted') return false;
  const { position, at } = event.data.submission;
  return position === JUST_BEFORE && at === before.at && event.metadata === before.metadata;
}

export class Rows {
  /** What few rows have is set by index, so that its column is mostly empty. */
  private readonly batch = Object.fromEntries<unknown[]>(COLUMNS.map((c) => [c, []])) as Columns;
  private readonly logs: Buffer[] = [];

  add(decision: number, { histories, candidates }: Decided): void {
    const { batch } = this;
    for (const [stream, history] of histories) {
      const row = batch.readers.push(decision) - 1;
      batch.read_streams.push(stream);
      batch.read_versions.push(history.length);
      if (history.length > 0) batch.last_ids[row] = history.at(-1)!.id;
      if (history.length > 1 && !history[1].erased) batch.unerased[row] = history[1].position;
    }
    candidates.forEach((candidate, n) =>
      this.addEvent(decision, candidate, repeatsSubmission(candidate, candidates[n - 1])),
    );
  }

  values(): [batch: string, logs: Buffer] {
    return [JSON.stringify(this.batch), toByteaArray(this.logs)];
  }

  /** Its personal and secret fields, and a submission's input log, are stored beside the log. */
  private addEvent(decision: number, event: Candidate, isRepeat: boolean): void {
    const { batch } = this;
    const definition = EVENTS[event.type];
    const fields = event.data as Fields;
    const data: Fields = {};
    let personal: Fields | undefined;
    let secrets: Fields | undefined;
    for (const field in fields) {
      if (fields[field] === undefined || (isRepeat && field === 'submission')) continue;
      if (definition.secret?.includes(field)) (secrets ??= {})[field] = fields[field];
      else if (definition.personal?.includes(field)) (personal ??= {})[field] = fields[field];
      else data[field] = fields[field];
    }

    const row = batch.decisions.push(decision) - 1;
    batch.ids.push(event.id);
    batch.streams.push(event.stream);
    batch.versions.push(event.version);
    batch.types.push(event.type);
    batch.times.push(event.at);
    batch.data.push(data);
    batch.metadata.push(isRepeat ? null : event.metadata);
    if (personal || secrets) batch.personal[row] = personal ?? {};
    if (secrets) batch.secrets[row] = secrets;
    if (definition.endsStream) batch.endings[row] = {};
    if (definition.endsPart)
      batch.endings[row] = { [definition.endsPart]: data[definition.endsPart] };
    if (event.type !== 'RunSubmitted') return;

    batch.players[row] = event.data.player;
    if (event.data.log !== undefined) this.logs[row] = deflate(event.data.log);
    data.log = undefined;
  }
}
