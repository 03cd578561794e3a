import { accept, accountKey, erasedStream, subjectStream } from '#contracts';
import type { Decider, NewEvent } from '../commands/decider';
import { accountStream } from './account-decider';
import { evolvePlayers, type Account, type Player } from './player';

/** What the log knows of one of a studio's subjects. */
export interface SubjectState {
  playerId?: string;
  /** The account that it had before it was last erased. */
  erasedId?: string;
  players: Map<string, Player>;
}

/** A studio's token, with what its subject gets if it is new. */
export interface SignIn {
  subject: string;
  subjectHash: string;
  claims: { name?: string; country?: string; issuedAt: number };
  newId: string;
  newName: string;
}

/** A known subject leads to its account, and an erased one to the account that it had. */
export function streamsOfSubject({ playerId, erasedId }: SubjectState, signIn: SignIn): string[] {
  return [
    subjectStream(signIn.subject),
    erasedStream(signIn.subjectHash),
    accountStream(playerId ?? signIn.newId),
    ...(erasedId && !playerId ? [accountStream(erasedId)] : []),
  ];
}

export function accountOf({ playerId, players }: SubjectState): Account | undefined {
  return playerId === undefined ? undefined : players.get(accountStream(playerId))?.account;
}

/** Makes a subject's account on first use, and keeps it in step with the studio's claims. */
export const studioDecider: Decider<SubjectState, SignIn> = {
  initial: () => ({ players: new Map() }),

  evolve(state, event) {
    if (event.type === 'SubjectLinked') state.playerId = event.data.playerId;
    else if (event.type === 'SubjectErased') state.erasedId = event.data.playerId;
    else evolvePlayers(state.players, event);
    return state;
  },

  decide(state, signIn) {
    if (state.playerId === undefined) return accept(create(state, signIn));
    const account = accountOf(state);
    return accept(account ? follow(account, signIn.claims) : []);
  },
};

function create({ erasedId, players }: SubjectState, signIn: SignIn): NewEvent[] {
  const { subject, claims, newId: playerId } = signIn;
  const { name = signIn.newName, country } = claims;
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
  ];
  if (former?.ruling?.excluded) {
    const reason = 'Banned before they were erased';
    const data = { v: 2, name, player: accountKey(playerId), reason } as const;
    events.push({ stream, type: 'PlayerBanned', data, metadata: { actor: 'replayboard' } });
  }
  return events;
}

/** Only a claim that has changed counts, so neither an older token nor the same one undoes a reset. */
function follow({ playerId, claims: known }: Account, given: SignIn['claims']): NewEvent[] {
  const { name = known?.name, country = known?.country, issuedAt } = given;
  if (known && issuedAt < known.issuedAt) return [];

  const stream = accountStream(playerId);
  const events: NewEvent[] = [];
  if (name && name !== known?.name) {
    events.push({ stream, type: 'PlayerRenamed', data: { v: 1, playerId, name } });
  }
  if (country && country !== known?.country) {
    events.push({ stream, type: 'CountryChanged', data: { v: 1, playerId, country } });
  }
  if (events.length === 0) return [];
  return [...events, { stream, type: 'ClaimsNoted', data: { v: 1, name, country, issuedAt } }];
}
