import { accept, accountKey, erasedStream, refuse, subjectStream } from '#contracts';
import type { Decider, NewEvent } from '../decider';
import { accountStream, heldName, join } from './account-decider';
import { evolvePlayers, type Account, type Player } from './player';
import { followToken, type Claims } from './studio-claims';

/** What the log knows of one of a studio's subjects. */
export interface SubjectState {
  playerId?: string;
  /** The account that it had before it was last erased. */
  erasedId?: string;
  /** The second of that erasure. */
  erasedAtS: number;
  /** Tokens that have asked for an erasure, and whether one has followed. */
  leavers: Map<string, boolean>;
  /** The name that the token gives was reset, and its holder erased. */
  nameBarred?: true;
  players: Map<string, Player>;
}

/** A studio's token, with what its subject gets if it is new. */
export interface SignIn {
  subject: string;
  subjectHash: string;
  /** Its `issuedAt` is 0 for a token without `iat`. */
  claims: Claims;
  tokenHash?: string;
  /** It asks for its account's erasure. */
  leaves?: boolean;
  /** A newer token has been used. */
  superseded?: boolean;
  /** The `resetStream` of its name. */
  nameBarredBy?: string;
  newId: string;
  newName: string;
}

/** A known subject leads to its account, and an erased one to the account that it had. */
export function streamsOfSubject(state: SubjectState, signIn: SignIn): string[] {
  const { playerId, erasedId } = state;
  const streams = [subjectStream(signIn.subject), erasedStream(signIn.subjectHash)];
  streams.push(accountStream(playerId ?? signIn.newId));
  const account = accountOf(state);
  if (account && signIn.claims.name) streams.push(...heldName(account));
  if (erasedId && !playerId) streams.push(accountStream(erasedId));
  if (erasedId && signIn.nameBarredBy) streams.push(signIn.nameBarredBy);
  return streams;
}

export const ERASED_TOKEN = refuse(
  'unauthorized',
  'This token is older than its account’s erasure.',
);

export function diedInErasure({ erasedAtS, leavers }: SubjectState, signIn: SignIn): boolean {
  const { tokenHash, claims } = signIn;
  const isOlder = claims.issuedAt !== 0 && claims.issuedAt < erasedAtS;
  return isOlder || (tokenHash !== undefined && leavers.get(tokenHash) === true);
}

export function accountOf({ playerId, players }: SubjectState): Account | undefined {
  return playerId === undefined ? undefined : players.get(accountStream(playerId))?.account;
}

/** Makes a subject's account on first use, and keeps it in step with the studio's claims. */
export const studioDecider: Decider<SubjectState, SignIn> = {
  initial: () => ({ players: new Map(), erasedAtS: -Infinity, leavers: new Map() }),

  evolve(state, event) {
    if (event.type === 'SubjectLinked') state.playerId = event.data.playerId;
    else if (event.type === 'ErasureAsked') state.leavers.set(event.data.tokenHash, false);
    else if (event.type === 'SubjectErased') {
      state.erasedId = event.data.playerId;
      state.erasedAtS = Math.max(state.erasedAtS, Math.floor(Date.parse(event.at) / 1000));
      for (const tokenHash of state.leavers.keys()) state.leavers.set(tokenHash, true);
    } else if (event.stream.startsWith('reset:')) state.nameBarred = true;
    else if (event.stream.startsWith('player:')) evolvePlayers(state.players, event);
    return state;
  },

  decide(state, signIn) {
    if (diedInErasure(state, signIn)) return ERASED_TOKEN;
    const { tokenHash, subjectHash } = signIn;
    const { name, nameClaim, ...nameless } = signIn.claims;
    const claims = state.nameBarred ? nameless : signIn.claims;
    const account = accountOf(state);
    const events = state.playerId === undefined ? create(state, signIn, claims) : [];
    if (account && !signIn.superseded) events.push(...followToken(account, claims));
    if (signIn.leaves && tokenHash && !state.leavers.has(tokenHash)) {
      const stream = erasedStream(subjectHash);
      events.push({ stream, type: 'ErasureAsked', data: { v: 1, tokenHash } });
    }
    return accept(events);
  },
};

function create({ erasedId, players }: SubjectState, signIn: SignIn, claims: Claims): NewEvent[] {
  const { subject, newId: playerId } = signIn;
  const { country } = claims;
  const name = claims.name || signIn.newName;
  const stream = accountStream(playerId);
  const former = erasedId === undefined ? undefined : players.get(accountStream(erasedId));
  const events: NewEvent[] = [
    { stream: subjectStream(subject), type: 'SubjectLinked', data: { v: 1, playerId } },
    {
      stream,
      type: 'AccountCreated',
      data: { v: 1, playerId, name, country, subject, firstId: former?.firstId },
    },
    { stream, type: 'ClaimsNoted', data: { v: 1, ...claims } },
    ...join({ playerId }, claims.team),
  ];
  if (former?.ruling?.excluded) {
    const reason = 'Banned before they were erased';
    const data = { v: 2, name, player: accountKey(playerId), reason } as const;
    events.push({ stream, type: 'PlayerBanned', data, metadata: { actor: 'replayboard' } });
  }
  return events;
}
