/** The events of the log, in today's shapes. Each is defined once, in the table of its streams. */

import { ACCOUNT_EVENTS } from './account';
import { BOARD_EVENTS } from './board';
import { COMPETITION_EVENTS } from './competition';
import type { Definition, EventsOf } from './definition';
import type { Placement } from './envelope';
import { MODE_EVENTS } from './mode';
import { MODERATION_EVENTS } from './moderation';
import { RULES_EVENTS } from './rules';
import { RUN_EVENTS, type VerdictEvent } from './run';
import { HOOK_EVENTS } from './webhook';

export * from './account';
export * from './board';
export * from './competition';
export type { Definition, Payload } from './definition';
export type { Metadata, Placement } from './envelope';
export * from './mode';
export * from './moderation';
export * from './rules';
export * from './run';
export * from './webhook';

const DEFINED = {
  ...RUN_EVENTS,
  ...ACCOUNT_EVENTS,
  ...MODERATION_EVENTS,
  ...COMPETITION_EVENTS,
  ...MODE_EVENTS,
  ...RULES_EVENTS,
  ...HOOK_EVENTS,
  ...BOARD_EVENTS,
};

export type DomainEvent = EventsOf<typeof DEFINED>;

/** Every event that this release knows. A reader stops at any other. */
export const EVENTS: Record<DomainEvent['type'], Definition> = DEFINED;

export type RulingEvent = Extract<
  DomainEvent,
  {
    type:
      'RunDisqualified' | 'RunReinstated' | `Player${'Banned' | 'Unbanned'}` | `Ruling${string}`;
  }
>;

export type LoggedEvent<E extends DomainEvent = DomainEvent> = E & Placement;

export function isVerdict(event: LoggedEvent): event is LoggedEvent<VerdictEvent> {
  return event.type === 'RunVerified' || event.type === 'RunFailed' || event.type === 'RunRejected';
}

export function withoutSecrets<E extends DomainEvent>(event: E): E {
  const { secret } = EVENTS[event.type];
  if (!secret) return event;
  const shown = Object.entries(event.data).filter(([field]) => !secret.includes(field));
  return { ...event, data: Object.fromEntries(shown) };
}
