import { LRUCache } from 'lru-cache';
import { EVENTS, LOG_LIMITS, type LoggedEvent } from '#contracts';
import { UnknownEvent, upcast, type RawEvent } from './upcast';

const { recentEvents, recentStreamEvents } = LOG_LIMITS;

/**
 * The streams that a finish needs, as this replica last saw them. Any of them may be out of date or
 * missing, so they are only ever a guess, which the append then checks.
 */
export class RecentStreams {
  private readonly histories = new LRUCache<string, LoggedEvent[]>({
    maxSize: recentEvents,
    sizeCalculation: (history) => history.length + paramsWeight(history[0]),
  });

  /** A stream that is not known is taken to be empty, as nearly every anonymous player's is. */
  recall(stream: string): LoggedEvent[] {
    return this.histories.get(stream) ?? [];
  }

  noteRead(stream: string, history: LoggedEvent[]): void {
    if (isWorthKeeping(stream, history.length)) this.histories.set(stream, history);
    else this.histories.delete(stream);
  }

  noteAppended(event: LoggedEvent): void {
    const { stream, version } = event;
    const isKept = isWorthKeeping(stream, version) && !EVENTS[event.type].endsStream;
    const earlier = isKept ? this.recall(stream) : undefined;
    this.noteRead(stream, earlier?.length === version - 1 ? [...earlier, event] : []);
  }

  /** From another replica, which may be of a newer release. */
  noteHeard(event: RawEvent): void {
    try {
      const heard = upcast(event);
      // A broadcast lacks the secrets, and the append would not notice a guess without them.
      if (EVENTS[heard.type].secret) this.histories.delete(heard.stream);
      else this.noteAppended(heard);
    } catch (error) {
      if (!(error instanceof UnknownEvent)) throw error;
      this.histories.delete(event.stream);
    }
  }
}

/** As so many events, of half a kilobyte each. */
function paramsWeight({ type, data }: LoggedEvent): number {
  return type === 'RunOpened' ? (data.params?.length ?? 0) >> 9 : 0;
}

/** A run's stream is needed only while its ticket is unused. */
function isWorthKeeping(stream: string, events: number): boolean {
  if (stream.startsWith('run:')) return events === 1;
  return /^(player|round):/.test(stream) && events > 0 && events <= recentStreamEvents;
}
