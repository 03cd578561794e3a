import type { ClaimsNoted, LoggedEvent } from '#contracts';
import { evolveRuling, type Ruling } from '../ruling/ruling';

/** All that a player's events say about them. An anonymous player has no account. */
export interface Player {
  account?: Account;
  /** The last ban or unban. It outlasts an erasure. */
  ruling?: Ruling;
  erased: boolean;
  /** Whose attempts they spend: their own id, or that of their subject's first account. */
  firstId?: string;
  /** The position of their latest event, or 0. */
  latest: number;
}

export interface Account {
  playerId: string;
  createdAt: string;
  name: string;
  /** Every name that it has had, which no reason for its erasure may repeat. */
  names: string[];
  country: string | null;
  team?: string;
  /** Of its name, its country and its token. */
  changes: number;
  /** The key of its name, if it holds that against others. */
  nameKey?: string;
  /** The names that a moderator took from it. */
  resets: { name: string; nameKey?: string }[];
  tokenHash?: string;
  /** Of the tokens that it had before, oldest first. */
  deadTokens?: string[];
  /** The position at which its token was last replaced. */
  tokenReplaced?: number;
  /** A studio's player's: who they are there, and what its tokens have said of them. */
  subject?: string;
  claims?: ClaimsNoted['data'];
}

export const newPlayer = (): Player => ({ erased: false, latest: 0 });

export function evolvePlayer(player: Player, event: LoggedEvent): Player {
  const { position } = event;
  player.latest = position;
  switch (event.type) {
    case 'PlayerBanned':
    case 'PlayerUnbanned':
    case 'RulingSeconded':
    case 'RulingWithdrawn':
      player.ruling = evolveRuling(player.ruling, event);
      return player;
    case 'NameReviewed':
      return player;
    case 'PlayerErased':
      return { ...player, account: undefined, erased: true };
    case 'AccountCreated': {
      const { v, country = null, firstId, ...fields } = event.data;
      player.firstId = firstId ?? fields.playerId;
      const names = [fields.name];
      player.account = {
        ...fields,
        country,
        createdAt: event.at,
        names,
        changes: 0,
        resets: [],
      };
      return player;
    }
    default:
      evolveAccount(player.account!, event);
      return player;
  }
}

function evolveAccount(account: Account, event: LoggedEvent): void {
  if (event.type !== 'ClaimsNoted' && event.type !== 'TeamChanged') account.changes++;
  switch (event.type) {
    case 'PlayerRenamed':
      if (event.data.reason !== undefined)
        account.resets.push({ name: account.name, nameKey: account.nameKey });
      account.name = event.data.name;
      account.nameKey = event.data.nameKey;
      account.names.push(event.data.name);
      break;
    case 'CountryChanged':
      account.country = event.data.country;
      break;
    case 'TeamChanged':
      account.team = event.data.team ?? undefined;
      break;
    case 'TokenReplaced':
      (account.deadTokens ??= []).push(account.tokenHash!);
      account.tokenHash = event.data.tokenHash;
      account.tokenReplaced = event.position;
      break;
    case 'ClaimsNoted':
      account.claims = event.data;
      break;
    default:
      throw new Error(`${event.type} is not an event of a player`);
  }
}

/** Folds an event of a `player:` stream into the players of a decision, which are kept by stream. */
export function evolvePlayers(players: Map<string, Player>, event: LoggedEvent): void {
  players.set(event.stream, evolvePlayer(players.get(event.stream) ?? newPlayer(), event));
}
