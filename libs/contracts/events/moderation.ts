import { defineEvent, type EventsOf } from './definition';
import { causeToMetadata } from './upcasters';

/** Why a moderator acted, and the bulk act that this was part of. */
export interface RulingGrounds {
  reason: string;
  bulkId?: string;
}

type Ban = RulingGrounds & { v: 2; name: string; player: string };
type Bulk = { v: 1; reason: string; action: 'disqualify' | 'ban'; runIds: string[] };

export const WORDS_STREAM = 'words';

export const MODERATION_EVENTS = {
  // Streams `run:<id>` and `player:<key>`

  /** A disqualification or a ban of what was excluded already. It counts if the others are undone. */
  RulingSeconded: defineEvent<RulingGrounds & { v: 1 }>({ v: 1, personal: ['reason'] }),
  /** A bulk act was undone, and another act keeps this run or player excluded. */
  RulingWithdrawn: defineEvent<RulingGrounds & { v: 1; bulkId: string }>({
    v: 1,
    personal: ['reason'],
  }),

  // Stream `player:<key>`

  PlayerBanned: defineEvent<Ban>({
    v: 2,
    upcasters: [causeToMetadata],
    personal: ['name', 'player', 'reason'],
  }),
  PlayerUnbanned: defineEvent<Ban>({
    v: 2,
    upcasters: [causeToMetadata],
    personal: ['name', 'player', 'reason'],
  }),
  /** The public sees this player's name although the filter objects to it, or no longer does. */
  NameReviewed: defineEvent<{
    v: 1;
    reason: string;
    name: string;
    player: string;
    allowed: boolean;
  }>({
    v: 1,
    personal: ['name', 'player', 'reason'],
  }),
  /** The player's personal text is erased in the same commit. */
  PlayerErased: defineEvent<{
    v: 1;
    reason: string;
    playerId?: string;
    /** On the stream `erasure:<id>`: it takes so many runs of a player who has very many, ahead of the rest. */
    part?: number;
    /** With `part`: the player's very first run, which no part takes. */
    leaves?: string;
    /** Also on `erasure:<id>`: it takes these runs alone, and leaves their player. */
    runIds?: string[];
    /** The oldest run that it takes, by which a backup can be erased again. */
    runId?: string;
    /** Of the submissions, requests and bans that it takes, for projections to drop. */
    positions?: number[];
  }>({ v: 1, personal: ['reason'], endsStream: true }),

  // Stream `words`

  WordsListed: defineEvent<{
    v: 1;
    reason: string;
    words: readonly string[];
    list: 'allowed' | 'refused' | 'neither';
  }>({ v: 1, personal: ['reason'] }),

  // Streams `game:<slug>` and `bulk:<id>`

  /** Covers every run of the game that was submitted before this event. */
  GameReverificationRequested: defineEvent<{ v: 2; reason: string; game: string }>({
    v: 2,
    upcasters: [causeToMetadata],
    personal: ['reason'],
  }),
  GameReverificationStopped: defineEvent<{ v: 1; reason: string; game: string }>({
    v: 1,
    personal: ['reason'],
  }),
  /** It follows its parts in the log. `runIds` has one run for each of them. */
  BulkModerated: defineEvent<Bulk>({ v: 1, personal: ['reason'] }),
  BulkUndone: defineEvent<Bulk>({ v: 1, personal: ['reason'] }),
};

export type PlayerBanned = EventsOf<typeof MODERATION_EVENTS, 'PlayerBanned'>;
export type PlayerUnbanned = EventsOf<typeof MODERATION_EVENTS, 'PlayerUnbanned'>;
export type NameReviewed = EventsOf<typeof MODERATION_EVENTS, 'NameReviewed'>;
export type WordsListed = EventsOf<typeof MODERATION_EVENTS, 'WordsListed'>;
export type PlayerErased = EventsOf<typeof MODERATION_EVENTS, 'PlayerErased'>;
export type GameReverificationRequested = EventsOf<
  typeof MODERATION_EVENTS,
  'GameReverificationRequested'
>;
export type BulkModerated = EventsOf<typeof MODERATION_EVENTS, 'BulkModerated'>;
