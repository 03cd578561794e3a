import { accept, ACCOUNT_LIMITS, accountKey, nameStream, playerStream, refuse } from '#contracts';
import { NOTHING_TO_DO, type Decider, type Decision, type NewEvent } from '../decider';
import { evolvePlayer, newPlayer, type Account, type Player } from './player';

export interface AccountState {
  player: Player;
  /** The streams of names that are held. */
  takenNames: Set<string>;
}

/** A name, with the key that it shares with all that look like it. */
export interface KeyedName {
  name: string;
  nameKey: string;
  /** Streams beside its own whose claim bars it. */
  barredBy?: string[];
  /** The name filter objects to it. */
  isRefused?: boolean;
}

export type AccountChange = {
  playerId: string;
  /** The time, where the limit on an account's changes applies. */
  limitedAt?: number;
} & (
  | { action: 'register'; named: KeyedName; country?: string; tokenHash: string }
  | { action: 'update'; named?: KeyedName; country?: string | null }
  | { action: 'reset-name'; named: KeyedName; reason: string }
  | { action: 'rekey'; named: KeyedName }
  | { action: 'join'; team: string | null }
  // `replaces` is the hash of the token that asks, so that only one of two racing requests wins.
  | { action: 'replace-token'; tokenHash: string; replaces: string }
);

export const NO_SUCH_ACCOUNT = refuse('not_found', 'There is no account with this id.');
export const DEAD_TOKEN = refuse('unauthorized', 'This player token is wrong, replaced or erased.');
const SPENT_SECRET = refuse('invalid_request', 'secret has been used before; make a new one.');
const NAME_REFUSED = refuse('name_refused', 'This name is not allowed here. Choose another.');
const NAME_TAKEN = refuse('name_taken', 'This name, or one that looks like it, is taken.');

export const accountStream = (playerId: string): string => playerStream(accountKey(playerId));

/** The account, the name that it wants, and the one that it would give up. */
export function streamsOfAccount({ player }: AccountState, change: AccountChange): string[] {
  const own = accountStream(change.playerId);
  const named = 'named' in change ? change.named : undefined;
  return named ? [own, ...streamsOfName(named), ...heldName(player.account)] : [own];
}

const streamsOfName = ({ nameKey, barredBy = [] }: KeyedName): string[] => [
  nameStream(nameKey),
  ...barredBy,
];

/** The stream of the name that an account holds, if it holds one. */
export function heldName(account: Account | undefined): string[] {
  return account?.nameKey ? [nameStream(account.nameKey)] : [];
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
    const isTaken =
      named !== undefined &&
      named.nameKey !== account?.nameKey &&
      streamsOfName(named).some((each) => takenNames.has(each));

    if (change.action === 'register') {
      const { name, nameKey } = change.named;
      const { country, tokenHash } = change;
      if (account?.tokenHash === tokenHash && account.names[0] === name) return NOTHING_TO_DO;
      if (player.latest > 0) return SPENT_SECRET;
      if (change.named.isRefused) return NAME_REFUSED;
      if (isTaken) return NAME_TAKEN;
      const data = { v: 1, playerId, name, nameKey, country, tokenHash } as const;
      return accept([claim(change.named), { stream, type: 'AccountCreated', data }]);
    }
    if (!account) return NO_SUCH_ACCOUNT;
    switch (change.action) {
      case 'update':
        return withinLimit(account, change, update(account, isTaken, named, change.country));
      case 'reset-name':
        return isTaken ? NAME_TAKEN : accept(rename(account, change.named, change.reason));
      case 'join':
        return accept(join(account, change.team));
      case 'rekey': {
        const isOutdated =
          account.name === change.named.name && account.nameKey !== change.named.nameKey;
        return isOutdated && !isTaken ? accept(rename(account, change.named)) : NOTHING_TO_DO;
      }
      case 'replace-token': {
        const { tokenHash, deadTokens = [] } = account;
        if (account.subject)
          return refuse('forbidden', 'A studio’s player gets tokens from the studio.');
        if (change.replaces !== tokenHash) {
          const isRepeat = change.tokenHash === tokenHash && change.replaces === deadTokens.at(-1);
          return isRepeat ? NOTHING_TO_DO : DEAD_TOKEN;
        }
        if ([tokenHash, ...deadTokens].includes(change.tokenHash)) return SPENT_SECRET;
        return withinLimit(
          account,
          change,
          accept([{ stream, type: 'TokenReplaced', data: { v: 1, tokenHash: change.tokenHash } }]),
        );
      }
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

function update(
  account: Account,
  isTaken: boolean,
  named?: KeyedName,
  country?: string | null,
): Decision {
  const { playerId, claims } = account;
  const renames = named !== undefined && named.name !== account.name;
  const moves = country !== undefined && country !== account.country;
  if (!renames && !moves) return NOTHING_TO_DO;
  const setsName = renames && claims?.name && !claims.withheld;
  if (setsName || (moves && claims?.country)) {
    const field = setsName ? 'name' : 'country';
    return refuse(
      'forbidden',
      `${field} is set by the studio’s token, and cannot be changed here.`,
    );
  }
  if (renames && named.isRefused) return NAME_REFUSED;
  if (renames && isTaken) return NAME_TAKEN;

  const events = renames ? rename(account, named) : [];
  const stream = accountStream(playerId);
  if (moves) events.push({ stream, type: 'CountryChanged', data: { v: 1, playerId, country } });
  return accept(events);
}

/** A name that a moderator takes away stays held, so that nobody can have it again. */
function rename(account: Account, named: KeyedName, reason?: string): NewEvent[] {
  const { playerId, nameKey: held } = account;
  const nameKey = held || reason === undefined ? named.nameKey : undefined;
  const data = { v: 1, playerId, name: named.name, nameKey, reason } as const;
  const renamed: NewEvent = { stream: accountStream(playerId), type: 'PlayerRenamed', data };
  if (held === nameKey) return [renamed];
  return [claim(named), ...(reason === undefined ? heldName(account).map(release) : []), renamed];
}

/** Nothing if it is in that team already. */
export function join(
  { playerId, team: own }: Pick<Account, 'playerId' | 'team'>,
  team: string | null = null,
): NewEvent[] {
  if (team === (own ?? null)) return [];
  return [{ stream: accountStream(playerId), type: 'TeamChanged', data: { v: 1, playerId, team } }];
}

function claim({ nameKey }: KeyedName): NewEvent {
  return { stream: nameStream(nameKey), type: 'NameClaimed', data: { v: 1 } };
}

export function release(stream: string): NewEvent {
  return { stream, type: 'ClaimReleased', data: { v: 1 } };
}
