import type { Answer, DomainEvent } from '#contracts';

/** The event to record, null if things already stand as the command wants them, or a refusal. */
export type Decision<Event extends DomainEvent = DomainEvent> = Answer<Event | null>;

export const NOTHING_TO_DO = { ok: true, value: null } as const;
