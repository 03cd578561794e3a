/** All that the dashboard knows beside its address, its session and what it has read. */
import type { ComponentChildren as Children } from 'preact';
import type { ActOptions, AdminRole, Grounds } from '#client';

/** Makes one call, and words its outcome. */
export type Send = (options: ActOptions) => Promise<Children>;

/** Something that an admin is asked to confirm. */
export interface Act {
  /** The confirming button's label, which the title begins with. */
  verb: string;
  subject: string;
  consequence: string;
  /** Default `moderator`. */
  role?: AdminRole;
  danger?: boolean;
  /** Says what the act would touch. It cannot be confirmed before that is known. */
  reach?: () => Promise<Children>;
  /** The log keeps no reason for it. */
  noReason?: true;
  /** What must be ticked before an act that is final. */
  acknowledgement?: string;
  /** It words its outcome, unless `done` does. */
  send(grounds: Grounds, options: ActOptions): Promise<unknown>;
  done?: string;
  /** In place of `done`, if the reply says that nothing was changed or stopped. */
  idle?: string;
}

/** An act that got no answer, and what has been heard of it since. */
export interface Unsettled {
  title: string;
  asking: AbortController;
  outcome?: Children;
}

export const state = {
  /** Counts arrivals by a link or by Back. Each begins its view anew. */
  visit: 0,
  notice: undefined as Children,
  asking: undefined as Act | undefined,
  unsettled: [] as Unsettled[],
  /** Why the server ended the session. */
  signedOutFor: undefined as string | undefined,
};

export const changes = new EventTarget();

/** Draws the page again. */
export function update(change: Partial<typeof state> = {}): void {
  Object.assign(state, change);
  changes.dispatchEvent(new Event('change'));
}
