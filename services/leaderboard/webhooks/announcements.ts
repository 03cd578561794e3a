/** Which events of the log are news, and for which hooks. */
import {
  FIRST_REQUEST,
  type LoggedEvent,
  type RunVerified,
  type Webhook,
  type WebhookEvent,
} from '#contracts';

/** The run that had first place. `position` is its submission's. */
export interface BrokenRecord {
  position: number;
  score: number;
}

export interface Announcement {
  type: WebhookEvent;
  event: LoggedEvent;
  /** Absent for news of a player, who belongs to no game. */
  game?: string;
  previous?: BrokenRecord;
}

/** What the boards know of a stretch of the log, by the position of the event that it concerns. */
export interface BoardFacts {
  records: ReadonlyMap<number, BrokenRecord>;
  /** The game of each round whose standings were declared. */
  games: ReadonlyMap<number, string>;
}

export function announcementsOf(event: LoggedEvent, facts: BoardFacts): Announcement[] {
  if (isForgotten(event)) return [];
  switch (event.type) {
    case 'RunVerified':
      return ofVerdict(event, facts.records.get(event.position));
    case 'RunFlagged':
      return [{ type: 'run.flagged', event, game: event.data.submission.game }];
    case 'RoundOpened':
      return [{ type: 'competition.opened', event, game: event.data.game }];
    case 'RoundFinalized':
      return [{ type: 'competition.final', event, game: facts.games.get(event.position) }];
    case 'RoundAmended':
      return [{ type: 'competition.amended', event, game: facts.games.get(event.position) }];
    case 'PlayerBanned':
      return [{ type: 'player.banned', event }];
    case 'PlayerErased':
      return event.data.part ? [] : [{ type: 'player.erased', event }];
    default:
      return [];
  }
}

export function wants(hook: Pick<Webhook, 'events' | 'game'>, news: Announcement): boolean {
  const isOfItsGame = hook.game === null || news.game === undefined || news.game === hook.game;
  return isOfItsGame && hook.events.includes(news.type);
}

/** Of an erased player, only the erasure is still told. */
export function isForgotten(event: LoggedEvent): boolean {
  return event.erased === true && event.type !== 'PlayerErased';
}

/** A run is announced with its first score, and never again. */
function ofVerdict(event: LoggedEvent<RunVerified>, previous?: BrokenRecord): Announcement[] {
  const { request, recovered, flags, submission } = event.data;
  if (request !== FIRST_REQUEST && !recovered) return [];
  const { game } = submission;
  const news: Announcement[] = [{ type: 'run.verified', event, game }];
  if (flags.length > 0) news.push({ type: 'run.flagged', event, game });
  if (previous) news.push({ type: 'record.broken', event, game, previous });
  return news;
}
