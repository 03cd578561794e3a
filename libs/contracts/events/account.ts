import { defineEvent, type EventsOf } from './definition';

/** A name that its player chose has a `nameKey`, which it shares with all that look like it. */
export interface Named {
  playerId: string;
  name: string;
  nameKey?: string;
}

export const ACCOUNT_EVENTS = {
  // Stream `player:<key>`

  /** A guest has a `tokenHash`, and a studio's player a `subject`. */
  AccountCreated: defineEvent<
    Named & {
      v: 1;
      country?: string;
      tokenHash?: string;
      subject?: string;
      /** The first account of a subject that has been erased since. It holds the spent attempts. */
      firstId?: string;
    }
  >({ v: 1, personal: ['name', 'nameKey', 'country', 'subject'], secret: ['tokenHash'] }),
  /** It has a `reason` if a moderator reset the name. */
  PlayerRenamed: defineEvent<Named & { v: 1; reason?: string }>({
    v: 1,
    personal: ['name', 'nameKey', 'reason'],
  }),
  CountryChanged: defineEvent<{ v: 1; playerId: string; country: string | null }>({
    v: 1,
    personal: ['country'],
  }),
  /** The runs that it submits from now on count for this team. */
  TeamChanged: defineEvent<{ v: 1; playerId: string; team: string | null }>({
    v: 1,
    personal: ['team'],
  }),
  TokenReplaced: defineEvent<{ v: 1; tokenHash: string }>({ v: 1, secret: ['tokenHash'] }),
  /** A studio's token said something new of its player. `issuedAt` is its `iat`. */
  ClaimsNoted: defineEvent<{
    v: 1;
    name?: string;
    /** The claim that the name came from. Absent means `name`. */
    nameClaim?: string;
    /** The name is not shown, since `AUTH_NAME_CLAIM` does not name that claim. */
    withheld?: true;
    country?: string;
    /** Null says that they are in none. */
    team?: string | null;
    issuedAt: number;
  }>({ v: 1, personal: ['name', 'country', 'team'] }),

  // Streams `name:<key>` and `subject:<subject>`, each of which has one holder at a time

  /** On `reset:<keyed hash of a key>`, it bars for good a name that was reset before an erasure. */
  NameClaimed: defineEvent<{ v: 1 }>({ v: 1 }),
  SubjectLinked: defineEvent<{ v: 1; playerId: string }>({ v: 1 }),
  /** Ends its stream, and the log forgets what that was called. The next holder starts a new one. */
  ClaimReleased: defineEvent<{ v: 1 }>({ v: 1, endsStream: true }),

  // Stream `erased:<keyed hash of a subject>`

  /** Leads from a subject that comes back to the ban of the account that it had. */
  SubjectErased: defineEvent<{ v: 1; playerId: string }>({ v: 1 }),
  /** A token asked for the erasure, and so dies with it. The hash is keyed. */
  ErasureAsked: defineEvent<{ v: 1; tokenHash: string }>({ v: 1, secret: ['tokenHash'] }),
};

export type ClaimsNoted = EventsOf<typeof ACCOUNT_EVENTS, 'ClaimsNoted'>;
