/** The events that other systems are told of, by the feed and by webhooks. */
import type { FeedData, WebhookData } from './dto/public-events.dto';
import type { Answer } from './errors';
import type { DomainEvent } from './events';

const VERDICTS = ['RunVerified', 'RunRejected', 'RunFailed'] as const;

/** What each means, and the events of the log that it can follow from. */
export const PUBLIC_EVENTS = {
  'run.verified': { when: 'A run gets its first score.', from: ['RunVerified'] },
  'run.flagged': {
    when: 'A run’s first score comes with flags, or the run is later found to be a copy.',
    from: ['RunVerified', 'RunFlagged'],
  },
  'run.rescored': {
    when: 'A later verdict changes a run’s score, or anything else that its rank depends on.',
    from: VERDICTS,
  },
  'run.disqualified': { when: 'A run is disqualified.', from: ['RunDisqualified'] },
  'run.reinstated': { when: 'A disqualification is undone.', from: ['RunReinstated'] },
  'competition.opened': { when: 'A round opens.', from: ['RoundOpened'] },
  'competition.final': { when: 'A round’s standings become final.', from: ['RoundFinalized'] },
  'competition.amended': { when: 'Final standings are amended.', from: ['RoundAmended'] },
  'player.banned': {
    when: 'A player is banned, and their runs leave the boards.',
    from: ['PlayerBanned'],
  },
  'player.unbanned': {
    when: 'A ban is lifted, and the player’s runs return.',
    from: ['PlayerUnbanned'],
  },
  'player.renamed': { when: 'An account gets another name.', from: ['PlayerRenamed'] },
  'player.erased': { when: 'A player is erased. Forget them too.', from: ['PlayerErased'] },
} as const satisfies Record<string, { when: string; from: readonly DomainEvent['type'][] }>;

export type FeedType = keyof typeof PUBLIC_EVENTS;
export const FEED_TYPES = Object.keys(PUBLIC_EVENTS) as FeedType[];

/** A record depends on the ranks of the moment, and so follows from no one event. */
export const WEBHOOK_EVENTS = [...FEED_TYPES, 'record.broken'] as const;
export type WebhookEvent = (typeof WEBHOOK_EVENTS)[number];

/** A test goes to whichever hook it is asked for. */
export const WEBHOOK_TYPES = [...WEBHOOK_EVENTS, 'webhook.test'] as const;
export type WebhookType = (typeof WEBHOOK_TYPES)[number];

/** An event of the feed: a CloudEvent, with the log's position as an extension. */
export type FeedEvent<Types extends FeedType = FeedType> = {
  [Type in Types]: {
    specversion: '1.0';
    id: string;
    source: string;
    type: Type;
    time: string;
    position: number;
    data: FeedData[Type];
  };
}[Types];

/** The body of a delivery in the format `json`. `timestamp` is when the thing happened. */
export type WebhookMessage = {
  [Type in WebhookType]: { type: Type; timestamp: string; data: WebhookData[Type] };
}[WebhookType];

export interface FeedRequests {
  /** It looks at one stretch of the log, so an empty page is the end only with `isAtHead`. */
  'leaderboard.feed': {
    body: { after: string; types: readonly FeedType[]; limit: number };
    reply: Answer<{ events: FeedEvent[]; next: string; isAtHead: boolean }>;
  };
}
