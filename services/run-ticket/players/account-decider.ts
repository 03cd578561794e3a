import { accept, ACCOUNT_LIMITS, accountKey, nameStream, playerStream, refuse } from '#contracts';
import { NOTHING_TO_DO, type Decider, type Decision, type NewEvent } from '../commands/decider';
import { evolvePlayer, newPlayer, type Account, type Player } from './player';

export interface AccountState {
  player: Player;
  /** The `name:` streams that a guest holds. */
  takenNames: Set<string>;
}

/** A name, with the key that it shares with all that look like it. */
export interface KeyedName {
  name: string;
  nameKey: string;
}

export type AccountChange = {
  playerId: string;
  /** The time, where the limit on an account's changes applies. */
  limitedAt?: number;
} & (
  | { action: 'register'; named: KeyedName; country?: string; tokenHash: string }
  | { action: 'update'; named?: KeyedName; country?: string | null }
  | { action: 'reset-name'; named: KeyedName; reason: string }
  | { action: 'replace-token'; tokenHash: string }
);

export const NO_SUCH_ACCOUNT = refuse('not_found', 'There is no account with this id.');
const NAME_TAKEN = refuse('name_taken', 'This name, or one that looks like it, is taken.');

export const accountStream = (playerId: string): string => playerStream(accountKey(playerId));

/** The account, the name that it wants, and the one that it would give up. */
export function streamsOfAccount({ player }: AccountState, change: AccountChange): string[] {
  const wanted = 'named' in change ? change.named?.nameKey : undefined;
  const keys = wanted === undefined ? [] : [wanted, player.account?.nameKey ?? wanted];
  return [accountStream(change.playerId), ...keys.map(nameStream)];
}

export const accountDecider: Decider<AccountState, AccountChange> = {
  initial: () => ({ player: newPlayer(), takenNames: new Set() }),

  evolve(state, event) {
    if (event.type === 'NameClaimed') state.takenNames.add(event.stream);
    else if (event.type === 'ClaimReleased') state.takenNames.delete(event.stream);
    else state.player = evolvePlayer(state.player, event);
    return state;
  },

  decide({ player, takenNames }, change) {
    const { account } = player;
    const { playerId } = change;
    const stream = accountStream(playerId);
    const named = 'named' in change ? change.named : undefined;
    const claimsName = named && !account?.subject && named.nameKey !== account?.nameKey;
    if (claimsName && takenNames.has(nameStream(named.nameKey))) return NAME_TAKEN;

    if (change.action === 'register') {
      if (player.latest > 0) return NO_SUCH_ACCOUNT;
      const { country, tokenHash } = change;
      const data = { v: 1, playerId, ...change.named, country, tokenHash } as const;
      return accept([claim(change.named), { stream, type: 'AccountCreated', data }]);
    }
    if (!account) return NO_SUCH_ACCOUNT;
    switch (change.action) {
      case 'update':
        return withinLimit(account, change, update(account, named, change.country));
      case 'reset-name':
        return accept(rename(account, change.named, change.reason));
      case 'replace-token':
        if (account.subject)
          return refuse('forbidden', 'A studio’s player gets tokens from the studio.');
        return withinLimit(
          account,
          change,
          accept([{ stream, type: 'TokenReplaced', data: { v: 1, tokenHash: change.tokenHash } }]),
        );
    }
  },
};

/** Every sign-in reads all of an account's events, so no player may make them without end. */
function withinLimit(account: Account, { limitedAt }: AccountChange, decision: Decision): Decision {
  if (limitedAt === undefined || !decision.ok || decision.value.length === 0) return decision;
  const { freeChanges, changeMs } = ACCOUNT_LIMITS;
  const nextAt = Date.parse(account.createdAt) + (account.changes + 1 - freeChanges) * changeMs;
  if (limitedAt >= nextAt || account.changes < freeChanges) return decision;
  const limit = `An account may be changed ${freeChanges} times, and once more for each day of its age`;
  return refuse('forbidden', `${limit}; try again at ${new Date(nextAt).toISOString()}.`);
}

function update(account: Account, named?: KeyedName, country?: string | null): Decision {
  const { playerId, claims } = account;
  const renames = named !== undefined && named.name !== account.name;
  const moves = country !== undefined && country !== account.country;
  if (!renames && !moves) return NOTHING_TO_DO;
  if ((renames && claims?.name) || (moves && claims?.country)) {
    const field = renames && claims.name ? 'name' : 'country';
    return refuse(
      'forbidden',
      `${field} is set by the studio’s token, and cannot be changed here.`,
    );
  }

  const events = renames ? rename(account, named) : [];
  const stream = accountStream(playerId);
  if (moves) events.push({ stream, type: 'CountryChanged', data: { v: 1, playerId, country } });
  return accept(events);
}

/** A name that a moderator takes away stays held, so that nobody can have it again. */
function rename(account: Account, named: KeyedName, reason?: string): NewEvent[] {
  const { playerId, nameKey: held } = account;
  const nameKey = held && named.nameKey;
  const data = { v: 1, playerId, name: named.name, nameKey, reason } as const;
  const renamed: NewEvent = { stream: accountStream(playerId), type: 'PlayerRenamed', data };
  if (!held || held === nameKey) return [renamed];
  return [claim(named), ...(reason === undefined ? [release(nameStream(held))] : []), renamed];
}

function claim({ nameKey }: KeyedName): NewEvent {
  return { stream: nameStream(nameKey), type: 'NameClaimed', data: { v: 1 } };
}

export function release(stream: string): NewEvent {
  return { stream, type: 'ClaimReleased', data: { v: 1 } };
}
