/** Which public events are sent to which hooks. */
import type { FeedEvent, LoggedEvent, Webhook, WebhookEvent } from '#contracts';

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

/** `records` are by the position of the verdict that broke each. */
export function announcementsOf(
  events: LoggedEvent[],
  news: FeedEvent[],
  records: ReadonlyMap<number, BrokenRecord>,
): Announcement[] {
  const byPosition = new Map(events.map((event) => [event.position, event]));
  return news.flatMap(({ type, position, data }): Announcement[] => {
    const told = {
      type,
      event: byPosition.get(position)!,
      game: 'game' in data ? data.game : undefined,
    };
    const previous = type === 'run.verified' && records.get(position);
    return previous ? [told, { ...told, type: 'record.broken', previous }] : [told];
  });
}

export function wants(
  hook: Pick<Webhook, 'events' | 'game' | 'format'>,
  news: Announcement,
): boolean {
  // Discord lists no runs, so it is told of an erasure in parts only once.
  if (hook.format === 'discord' && news.event.type === 'PlayerErased' && news.event.data.part)
    return false;
  const isOfItsGame = hook.game === null || news.game === undefined || news.game === hook.game;
  return isOfItsGame && hook.events.includes(news.type);
}

/** Of an erased player, only the erasure is still sent. */
export function isForgotten(event: LoggedEvent): boolean {
  return event.erased === true && event.type !== 'PlayerErased';
}
