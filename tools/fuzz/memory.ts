import { isRecord } from '#games';

const KEPT = 12;
/** Of each list in a reply, since the rest are more of the same. */
const ITEMS_READ = 2;

/** Inputs that take what a reply gives under another name. */
const SOURCES: Record<string, string> = {
  id: 'runId',
  runIds: 'runId',
  players: 'playerId',
  subjects: 'subject',
  competition: 'slug',
  exactName: 'name',
  cursor: 'nextCursor',
  before: 'nextBefore',
  after: 'position',
  receipts: 'receipt',
  action: 'legalActions',
};

const WHOLE_OBJECTS = ['state', 'legalActions'];

function meaningOfId(path: string): string {
  if (/\/(deliveries|test)/.test(path)) return 'deliveryId';
  if (path.includes('/bulk')) return 'bulkId';
  return path.includes('/webhooks') ? 'webhookId' : 'runId';
}

/** The latest ids, names, tokens and cursors in replies. Random ones would only ever get 404. */
export class Memory {
  private readonly values = new Map<string, unknown[]>();

  add(name: string, value: unknown): void {
    const known = this.values.get(name) ?? [];
    if (known.includes(value)) return;
    known.unshift(value);
    known.length = Math.min(known.length, KEPT);
    this.values.set(name, known);
  }

  /** A value for an input. Age 0 is the newest, and ages past the oldest go round. */
  recall(input: string, age: number): unknown {
    const known = this.values.get(SOURCES[input] ?? input);
    return known?.[age % known.length];
  }

  forget(): void {
    this.values.clear();
  }

  /** Keeps each field of a reply to a request for `path`. */
  learn(path: string, value: unknown, name = ''): void {
    if (Array.isArray(value)) {
      for (const item of value.slice(0, ITEMS_READ)) this.learn(path, item, name);
    } else if (isRecord(value) && !WHOLE_OBJECTS.includes(name)) {
      // Open tickets are many, and would crowd out the runs that most routes are about.
      if (value.status === 'open' && 'runId' in value) return;
      // No input takes an event's id.
      const fields = Object.keys(value).filter(
        (field) => field !== 'id' || !('position' in value && 'data' in value),
      );
      for (const field of fields) this.learn(path, value[field], field);
    } else if (value !== null) {
      this.add(name === 'id' ? meaningOfId(path) : name, value);
    }
  }
}
