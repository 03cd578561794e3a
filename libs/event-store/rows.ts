/** Turns decisions into the arguments of `append_decisions`. */
import { deflateRawSync } from 'node:zlib';
import { EVENTS, LOG_LIMITS, type DomainEvent, type LoggedEvent, type Placement } from '#contracts';

/** An event that has yet to get its position. */
export type Candidate = DomainEvent & Omit<Placement, 'position'>;

export interface Decided {
  /** Every stream that the decision read, as it found it. */
  histories: Map<string, LoggedEvent[]>;
  candidates: Candidate[];
}

/** Streams that are called by a name or a subject. An account's is called by its id. */
const PERSONAL_STREAM = /^(name:|subject:|player:(?!ID-))/;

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

export class Rows {
  private readonly expected: object[] = [];
  private readonly candidates: object[] = [];
  private readonly logs: Buffer[] = [];
  private logBytes = 0;

  add(decision: number, { histories, candidates }: Decided): void {
    for (const [stream, history] of histories) {
      const unerased = history.length > 1 && !history[1].erased ? history[1].position : undefined;
      const last = history.at(-1)?.id;
      this.expected.push({ decision, stream, version: history.length, last_id: last, unerased });
    }
    const aliases = new Map<string, string>();
    for (const candidate of candidates) {
      const { id, stream, version } = candidate;
      if (version === 1 && PERSONAL_STREAM.test(stream)) aliases.set(stream, `alias:${id}`);
      this.candidates.push(this.rowOf(decision, candidate, aliases.get(stream)));
    }
  }

  values(): [expected: string, candidates: string, logs: Buffer] {
    const logs = Buffer.concat(this.logs);
    return [JSON.stringify(this.expected), JSON.stringify(this.candidates), logs];
  }

  /** Its personal and secret fields, and a submission's input log, are stored beside the log. */
  private rowOf(decision: number, candidate: Candidate, alias: string | undefined): object {
    const { id, stream, version, type, at, metadata } = candidate;
    const definition = EVENTS[type];
    const fields = candidate.data as Record<string, unknown>;
    const data: typeof fields = {};
    let personal: typeof fields | undefined;
    let secrets: typeof fields | undefined;
    for (const field in fields) {
      if (fields[field] === undefined) continue;
      if (definition.secret?.includes(field)) (secrets ??= {})[field] = fields[field];
      else if (definition.personal?.includes(field)) (personal ??= {})[field] = fields[field];
      else data[field] = fields[field];
    }
    // prettier-ignore
    const row: typeof fields = {
      decision, id, stream, alias, version, type, at, metadata, data, personal, secrets,
      ends_stream: definition.endsStream,
    };
    if (candidate.type !== 'RunSubmitted') return row;

    const { player, log } = candidate.data;
    row.player = player;
    if (log === undefined) return row;
    data.log = undefined;
    const deflated = deflate(log);
    row.log_start = this.logBytes;
    row.log_bytes = deflated.length;
    this.logs.push(deflated);
    this.logBytes += deflated.length;
    return row;
  }
}
