import {
  accept,
  attemptsStream,
  competitionStream,
  refuse,
  roundStream,
  runStream,
  type CompetitionTerms,
  type Opening,
  type Refusal,
  type RoundOpened,
} from '#contracts';
import type { Decider, NewEvent } from '../decider';
import { accountStream } from '../player/account-decider';
import { evolvePlayer, newPlayer, type Player } from '../player/player';
import { evolveRun, vouchedFor, type Run } from '../run/run';
import { open } from '../run/run-decider';
import {
  evolveCompetition,
  modeOf,
  newCompetition,
  noSuchCompetition,
  roundIn,
  roundOpened,
  sharedSeed,
  timesIn,
  type CompetitionState,
} from './competition';
import { roundAt, timesOf } from './schedule';

export interface EntryState {
  competition: CompetitionState;
  player: Player;
  attemptsSpent: number;
  run: Run | undefined;
}

type Asked = Opening & { competition: string; now: number };

export interface Enter extends Asked {
  /** Whether the arcade's own daily challenges are turned on. */
  dailies: boolean;
  /** The game's rules version, if this replica has the game. */
  currentVersion: number | undefined;
  /** Modes that the game has now, with the round's if it is one. */
  offeredModes?: readonly string[];
  /** Of the data of the round's mode. */
  modeHash?: string;
  /** Why the game gives no ticket to this caller. */
  refusal?: Refusal;
  /** For a competition in which each run has its own. */
  ownSeed: number;
  overloaded: boolean;
}

/** The competition leads to its round, and that and the player to their attempts. */
export function streamsOfEntry(
  state: EntryState,
  { runId, competition, playerId, now }: Asked,
): string[] {
  const { terms } = state.competition;
  const streams = [runStream(runId), competitionStream(competition)];
  if (playerId) streams.push(accountStream(playerId));
  if (!terms) return streams;
  const ref = { competition, round: roundAt(terms, now) };
  const { firstId } = state.player;
  return [...streams, roundStream(ref), ...(firstId ? [attemptsStream(ref, firstId)] : [])];
}

/** That of the round which is open now. It has no rules version until it has been recorded as open. */
export function courseOfEntry(
  { competition: state }: EntryState,
  now: number,
): { mode?: string; rulesVersion?: number } {
  if (!state.terms) return {};
  const round = roundAt(state.terms, now);
  return roundIn(state, round).opened ?? { mode: modeOf(state.terms, round) };
}

/** Spends an attempt and opens its ticket in one decision, so that neither is ever without the other. */
export const entryDecider: Decider<EntryState, Enter> = {
  initial: () => ({
    competition: newCompetition(),
    player: newPlayer(),
    attemptsSpent: 0,
    run: undefined,
  }),

  evolve(state, event) {
    if (event.type === 'AttemptSpent') state.attemptsSpent++;
    else if (event.stream.startsWith('run:')) state.run = evolveRun(state.run, event);
    else if (event.stream.startsWith('player:')) state.player = evolvePlayer(state.player, event);
    else state.competition = evolveCompetition(state.competition, event);
    return state;
  },

  decide({ competition: state, player, attemptsSpent }, entry) {
    const { competition, now, runId, playerId, currentVersion, overloaded } = entry;
    const { terms } = state;
    if (!terms || (state.daily && !entry.dailies)) return noSuchCompetition(competition);
    const ref = { competition, round: roundAt(terms, now) };
    const refusal =
      refuseTime(state, ref.round, entry) ?? refusePlayer(terms, player, attemptsSpent);
    if (refusal) return refusal;
    if (currentVersion === undefined)
      return refuse('unavailable', `The game ${terms.game} is not loaded.`);

    const events: NewEvent[] = [];
    let { opened } = roundIn(state, ref.round);
    if (!opened) {
      const event = roundOpened(state, ref, currentVersion);
      events.push(event);
      opened = event.data;
    }
    const mismatch = refuseMode(opened, entry) ?? refuseCourse(opened, entry);
    if (mismatch) return mismatch;
    if (terms.attempts) {
      events.push({
        stream: attemptsStream(ref, player.firstId!),
        type: 'AttemptSpent',
        data: { v: 1 },
      });
    }

    const { game, rulesVersion, mode, closesAt } = opened;
    const seed = terms.seed === 'shared' ? sharedSeed(state, ref.round).seed : entry.ownSeed;
    const expiry = Math.min(Date.parse(closesAt), now + (terms.attemptTtlMs ?? Infinity));
    const ticket = {
      runId,
      game,
      rulesVersion,
      mode,
      ...ref,
      playerId,
      modeHash: entry.modeHash,
      ...vouchedFor(entry),
      seed,
      expiresAt: new Date(expiry).toISOString(),
    };
    const opening = open({ type: 'open', ticket, refusal: entry.refusal, overloaded });
    return opening.ok ? accept([...events, ...opening.value]) : opening;
  },
};

function refuseTime(
  state: CompetitionState,
  round: number,
  { competition, now }: Enter,
): Refusal | undefined {
  const terms = state.terms!;
  const closed = (reason: string): Refusal =>
    refuse('competition_closed', `${competition} ${reason}.`);
  if (state.cancelled) return closed('was cancelled');
  if (round === 0) return closed(`opens at ${terms.opensAt}`);
  const { closesAt } = timesIn(state, round);
  if (now < Date.parse(closesAt) && !roundIn(state, round).closedAt) return undefined;
  const again = terms.repeat ? `, and opens again at ${timesOf(terms, round + 1).opensAt}` : '';
  return closed(`closed at ${closesAt}${again}`);
}

function refusePlayer(
  { attempts, guests }: CompetitionTerms,
  player: Player,
  spent: number,
): Refusal | undefined {
  const { account } = player;
  if (!account && (attempts || !guests || player.erased)) {
    return refuse('unauthorized', 'This competition needs a signed-in player.');
  }
  if (!guests && account?.subject === undefined) {
    return refuse(
      'forbidden',
      'This competition admits only the studio’s own accounts, not guests.',
    );
  }
  if (player.ruling?.excluded) return refuse('player_banned', 'This player is banned.');
  if (attempts && spent >= attempts) {
    return refuse('no_attempts_left', `This round allows ${attempts}, and none is left.`);
  }
  return undefined;
}

/** The game may have dropped a mode, or gained its first, since the competition was made. */
function refuseMode(
  { competition, round, game, mode, rulesVersion }: RoundOpened['data'],
  { offeredModes = [], currentVersion }: Enter,
): Refusal | undefined {
  const closed = (reason: string): Refusal =>
    refuse('competition_closed', `Round ${round} of ${competition} cannot be played: ${reason}.`);
  if (mode !== undefined && !offeredModes.includes(mode))
    return closed(`${game} no longer has the mode ${JSON.stringify(mode)}`);
  const needsMode = offeredModes.length > 0 && rulesVersion === currentVersion;
  return mode === undefined && needsMode
    ? closed(`it has no mode, and ${game} now needs one`)
    : undefined;
}

/** A client may say what it expects to play, and is told if the round is something else. */
function refuseCourse(round: RoundOpened['data'], asked: Enter): Refusal | undefined {
  const differs = (['game', 'mode', 'rulesVersion'] as const).find(
    (field) => asked[field] !== undefined && asked[field] !== round[field],
  );
  if (!differs) return undefined;
  const outdated = differs === 'rulesVersion' && asked.rulesVersion! < round.rulesVersion;
  const reason = `${differs} must be ${round[differs] ?? 'left out'} for this round.`;
  return refuse(outdated ? 'client_outdated' : 'invalid_request', reason);
}
