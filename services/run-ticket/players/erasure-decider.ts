import {
  accept,
  erasedStream,
  nameStream,
  playerIdOf,
  playerStream,
  subjectStream,
} from '#contracts';
import { searchKey } from '#names';
import { NOTHING_TO_DO, type Decider, type NewEvent } from '../commands/decider';
import { NO_SUCH_ACCOUNT, release } from './account-decider';
import { evolvePlayer, newPlayer, type Account, type Player } from './player';

export interface Erase {
  /** The player's key. */
  player: string;
  reason: string;
  /** Gives the keyed hash that is all that is kept of a subject. */
  hashSubject(subject: string): string;
}

export function streamsOfErasure({ account }: Player, erase: Erase): string[] {
  const { subject } = account ?? {};
  const hashed = subject === undefined ? [] : [erasedStream(erase.hashSubject(subject))];
  return [playerStream(erase.player), ...heldStreams(account), ...hashed];
}

/** It only records the erasure. Postgres blanks the text, in the commit of `PlayerErased`. */
export const erasureDecider: Decider<Player, Erase> = {
  initial: newPlayer,

  evolve: (player, event) =>
    event.stream.startsWith('player:') ? evolvePlayer(player, event) : player,

  decide({ account, erased }, erase) {
    const playerId = playerIdOf(erase.player) ?? undefined;
    if (erased) return NOTHING_TO_DO;
    if (playerId && !account) return NO_SUCH_ACCOUNT;

    const events = heldStreams(account).map(release);
    if (account?.subject !== undefined) {
      const stream = erasedStream(erase.hashSubject(account.subject));
      events.push({ stream, type: 'SubjectErased', data: { v: 1, playerId: account.playerId } });
    }
    const known = account ? [...account.names, account.subject ?? []].flat() : [erase.player];
    const namesThem = known.some((name) => searchKey(erase.reason).includes(searchKey(name)));
    const reason = namesThem ? 'withheld, since it named the player' : erase.reason;
    const stream = playerStream(erase.player);
    const last: NewEvent = { stream, type: 'PlayerErased', data: { v: 1, playerId, reason } };
    return accept([...events, last]);
  },
};

/** Some of the runs of a player who has too many for one commit. Postgres chooses which. */
export const partDecider: Decider<null, { stream: string; player: string; runs: number }> = {
  initial: () => null,
  evolve: () => null,
  decide: (_, { stream, player, runs }) =>
    accept([{ stream, type: 'PlayerErased', data: { v: 1, reason: '', part: runs, player } }]),
};

function heldStreams(account: Account | undefined): string[] {
  if (!account) return [];
  if (account.subject !== undefined) return [subjectStream(account.subject)];
  return [account.nameKey!, ...account.resetNameKeys].map(nameStream);
}
