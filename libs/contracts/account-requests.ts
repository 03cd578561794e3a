import type { Me, PublishedEvent } from './index';
import type { Cause } from './cause';
import type { Answer } from './errors';

/** The gateway has checked a JWT's signature; a guest's secret is checked against the log. */
export type Credential = GuestCredential | StudioCredential;

export interface GuestCredential {
  playerId: string;
  tokenHash: string;
}

export interface StudioCredential {
  subject: string;
  name?: string;
  /** The claim that the name came from. */
  nameClaim?: string;
  country?: string;
  /** Null says that they are in none. */
  team?: string | null;
  issuedAt?: number;
  /** Tells one token from another. */
  digest?: string;
}

/** To `use` an account makes it if need be, and to `look` stores nothing. `leave` precedes an erasure. */
export type SigningIn = Credential & Cause & { purpose: 'use' | 'look' | 'leave' };

/** Names are tidied, and countries in capitals. */
export type AccountCommand = Cause & { playerId: string } & (
    | { action: 'register'; name: string; country?: string; tokenHash: string }
    | { action: 'update'; name?: string; country?: string | null }
    | { action: 'replace-token'; tokenHash: string; replaces: string }
  );

export interface AccountRequests {
  /** `unauthorized` for a wrong or dead token. A `look` may get only an id, which has no account. */
  'run-ticket.sign-in': { body: SigningIn[]; reply: Answer<Me | Pick<Me, 'playerId'>>[] };
  /** `name_taken` if another account holds the name or a look-alike. */
  'run-ticket.account': { body: AccountCommand; reply: Answer<Me> };
  /** Gives the account's id. To join a team, an unknown subject gets an account. */
  'run-ticket.team': {
    body: Cause & { playerId?: string; subject?: string; team: string | null };
    reply: Answer<{ value: string }>;
  };
  /** The id of each subject's account; null if it has none, or was erased. */
  'run-ticket.resolve': { body: string[]; reply: (string | null)[] };
  /** An account's events and those of its runs, with logs. Only an empty page marks the end. */
  'run-ticket.player-events': {
    body: { playerId: string; after: number };
    /** Null if they are still being looked for: ask again. */
    reply: PublishedEvent[] | null;
  };
}
