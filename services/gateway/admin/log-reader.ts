import { LIMITS, type LoggedEvent } from '#contracts';
import type { Bus } from '#messaging';
import { Deadline } from '../deadline';

/** A thousand of the longest logs would be 648 MB. */
const PAGE_BYTES = 8 * 1024 * 1024;

/** Up to `limit` events, gathered across replies that NATS's message size cuts short. */
export async function readEventPage(
  bus: Bus,
  after: number,
  limit: number,
): Promise<LoggedEvent[]> {
  const deadline = new Deadline();
  const events: LoggedEvent[] = [];
  for (let bytes = 0; events.length < limit && bytes < PAGE_BYTES;) {
    const from = events.at(-1)?.position ?? after;
    const more = await deadline.meet(readEvents(bus, from, limit - events.length));
    if (more.length === 0) break;
    events.push(...more);
    bytes += JSON.stringify(more).length;
  }
  return events;
}

/** The log as NDJSON, up to where it ended when the export began: a busy log has no other end. */
export async function* exportLog(bus: Bus, after: number): AsyncGenerator<string> {
  const { head } = await bus.request('run-ticket.overview', null);
  for (let position = after; position < head;) {
    const events = await readEvents(bus, position, Math.min(LIMITS.eventPage, head - position));
    if (events.length === 0) throw new Error(`the log ends at ${position}, short of ${head}`);
    yield events.map((event) => `${JSON.stringify(event)}\n`).join('');
    position = events[events.length - 1].position;
  }
}

function readEvents(bus: Bus, after: number, limit: number): Promise<LoggedEvent[]> {
  return bus.request('run-ticket.events', { after, limit, logs: true });
}
