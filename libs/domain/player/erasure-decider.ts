import {
  accept,
  bulkStream,
  playerIdOf,
  playerStream,
  refuse,
  runIdOf,
  runStream,
  type BulkModerated,
  type LoggedEvent,
  type PlayerErased,
} from '#contracts';
import { searchKey } from '#names';
import { NOTHING_TO_DO, type Decider, type Erasure, type NewEvent } from '../decider';
import { closingEvents, type KeyedHash } from './account-closing';
import { NO_SUCH_ACCOUNT } from './account-decider';
import { evolvePlayer, newPlayer, type Player } from './player';

/** It takes every run whose stream has been read. */
export type Erase = EraseWhole | EraseRuns;

interface EraseWhole {
  /** The player's key. */
  player: string;
  reason: string;
  /** One of their runs, if they have any. If that is erased already, the name is a later player's. */
  runId?: string;
  hash: KeyedHash;
}

/** Takes runs, and leaves their player. */
interface EraseRuns {
  /** A new one, `erasure:<id>`. */
  stream: string;
  reason: string;
  /** They are some of a player's who has too many for one commit, and the rest will follow. */
  isPart?: boolean;
  /** The first run of that player. */
  leaves?: string;
}

export interface ErasureState {
  player: Player;
  /** The events that are to lose their personal text. */
  taken: LoggedEvent[];
  erasedStreams: Set<string>;
  /** The bulk acts that any of them was part of. */
  bulkActs: LoggedEvent<BulkModerated>[];
}

export const NOBODY = refuse('not_found', 'No anonymous player has this name.');

/** The API shows these fields of an erased event as blanks. Its other personal fields go. */
const BLANKED = ['name', 'player', 'team', 'hash', 'reason', 'error'];
/** The events that projections keep rows for, by position. */
const PROJECTED = ['RunSubmitted', 'ReverificationRequested', 'PlayerBanned'];

export function streamsOfErasure({ player, taken }: ErasureState, erase: Erase): string[] {
  const bulks = taken.flatMap(({ data }) =>
    'bulkId' in data && data.bulkId ? bulkStream(data.bulkId) : [],
  );
  if ('stream' in erase) return [erase.stream, ...bulks];
  const run = erase.runId === undefined ? [] : [runStream(erase.runId)];
  const closed = closingEvents(player.account, erase.hash).map(({ stream }) => stream);
  return [playerStream(erase.player), ...run, ...closed, ...bulks];
}

export const erasureDecider: Decider<ErasureState, Erase> = {
  initial: () => ({ player: newPlayer(), taken: [], erasedStreams: new Set(), bulkActs: [] }),

  evolve(state, event) {
    const { stream } = event;
    if (stream.startsWith('bulk:')) state.bulkActs.push(event as LoggedEvent<BulkModerated>);
    if (stream.startsWith('player:')) state.player = evolvePlayer(state.player, event);
    if (event.erased) state.erasedStreams.add(stream);
    else if (/^(run|player):/.test(stream) && event.type !== 'RunOpened') state.taken.push(event);
    return state;
  },

  decide(state, erase) {
    const runIds = submittedRuns(state.taken);
    if ('stream' in erase) {
      const { stream, reason, isPart, leaves } = erase;
      const what = isPart ? { part: runIds.length, leaves } : { runIds };
      if (runIds.length === 0) return NOTHING_TO_DO;
      return accept([erased(state, stream, { reason, ...what })]);
    }

    const { account, latest } = state.player;
    const { player, runId } = erase;
    const playerId = playerIdOf(player) ?? undefined;
    const isDone = state.player.erased || (runId && state.erasedStreams.has(runStream(runId)));
    if (isDone) return NOTHING_TO_DO;
    if (playerId && !account) return NO_SUCH_ACCOUNT;
    if (latest === 0 && runId === undefined) return NOBODY;

    const known = account ? [...account.names, account.subject ?? []].flat() : [player];
    const namesThem = known.some((name) => searchKey(erase.reason).includes(searchKey(name)));
    const reason = namesThem ? 'withheld, since it named the player' : erase.reason;
    const whole = { player, playerId, runs: runIds.length };
    const last = erased(state, playerStream(player), { playerId, reason }, whole);
    return accept([...closingEvents(account, erase.hash), last]);
  },
};

function erased(
  { taken, bulkActs }: ErasureState,
  stream: string,
  given: Omit<PlayerErased['data'], 'v'>,
  whole?: Erasure['whole'],
): NewEvent {
  const positions = taken.flatMap(({ type, position }) =>
    PROJECTED.includes(type) ? position : [],
  );
  positions.sort((a, b) => a - b);
  const data = { v: 1, ...given, runId: submittedRuns(taken)[0], positions } as const;
  const blanked = taken.map(({ position, data }) => ({ position, fields: blanksOf(data) }));
  // The reason of a bulk act is about each of its players. Its parts come just before it.
  const rewritten = bulkActs.map(({ position, data: { runIds } }) => ({
    from: position - runIds.length,
    through: position,
    fields: { reason: 'erased with a player' },
  }));
  return { stream, type: 'PlayerErased', data, erasure: { blanked, rewritten, whole } };
}

/** Their ids, oldest first. */
function submittedRuns(events: LoggedEvent[]): string[] {
  return events
    .filter(({ type }) => type === 'RunSubmitted')
    .sort((a, b) => a.position - b.position)
    .map(({ stream }) => runIdOf(stream));
}

function blanksOf(data: object): object {
  const blanks = Object.fromEntries(BLANKED.filter((field) => field in data).map((f) => [f, '']));
  if (!('submission' in data)) return blanks;
  const submission = data.submission as object;
  return { ...blanks, submission: { ...submission, ...blanksOf(submission) } };
}
