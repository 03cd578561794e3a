import type { LoggedEvent } from '#contracts';
import { entryFrom, type StoredEntry } from './entry';

/** What a stretch of the log does to the tables. Of several changes to one thing, the last stands. */
export interface Changes {
  /** By submission position. */
  entries: Map<number, StoredEntry>;
  disqualified: Map<number, boolean>;
  /** By player key. */
  banned: Map<string, boolean>;
}

/** Each event holds all that is needed to apply it, so this reads nothing. */
export function changesFrom(events: readonly LoggedEvent[]): Changes {
  const changes: Changes = { entries: new Map(), disqualified: new Map(), banned: new Map() };
  for (const event of events) {
    switch (event.type) {
      case 'RunSubmitted':
      case 'RunVerified':
      case 'RunFailed': {
        const entry = entryFrom(event);
        changes.entries.set(entry.position, entry);
        break;
      }
      case 'RunDisqualified':
      case 'RunReinstated':
        changes.disqualified.set(event.data.submission.position, event.type === 'RunDisqualified');
        break;
      case 'PlayerBanned':
      case 'PlayerUnbanned':
        changes.banned.set(event.data.player, event.type === 'PlayerBanned');
        break;
      case 'RunOpened':
      case 'ReverificationRequested':
      case 'GameReverificationRequested':
        break;
    }
  }
  return changes;
}
