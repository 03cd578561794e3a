import {
  accept,
  competitionStream,
  refuse,
  roundStream,
  type CompetitionTerms,
  type RoundRef,
  type RoundStandings,
} from '#contracts';
import { NOTHING_TO_DO, type Decider, type Decision, type NewEvent } from '../commands/decider';
import {
  evolveCompetition,
  newCompetition,
  noSuchCompetition,
  roundIn,
  roundOpened,
  type CompetitionState,
} from './competition';
import { isFinal } from './round';
import { faultOf, timesOf } from './schedule';

export type CompetitionAct = { competition: string } & (
  | { action: 'create'; terms: CompetitionTerms; secret: string; daily?: true }
  | { action: 'change'; terms: CompetitionTerms; now: number }
  | { action: 'cancel'; reason: string }
  /** Opens and closes a round, as far as the time calls for. */
  | { action: 'advance'; round: number; now: number; rulesVersion: number }
  /** Every entry of a closed round has its verdict. */
  | { action: 'settle'; round: number; standings: RoundStandings }
  /** An admin's word, which does not wait for verdicts. */
  | { action: 'finalize'; round: number; standings: RoundStandings }
  | { action: 'amend'; round: number; standings: RoundStandings }
);

/** A change looks at the first round, to see that it has not opened. */
export function streamsOfAct({
  competition,
  round = 1,
}: {
  competition: string;
  round?: number;
}): string[] {
  return [competitionStream(competition), roundStream({ competition, round })];
}

export const competitionDecider: Decider<CompetitionState, CompetitionAct> = {
  initial: newCompetition,
  evolve: evolveCompetition,

  decide(state, act) {
    const { competition } = act;
    const stream = competitionStream(competition);
    const fault = 'terms' in act ? faultOf(act.terms) : undefined;
    if (act.action === 'create') {
      if (fault) return refuse('invalid_request', fault);
      if (state.terms) return refuse('conflict', `The slug ${competition} is taken.`);
      const { terms, secret, daily } = act;
      return accept([
        { stream, type: 'CompetitionCreated', data: { v: 1, competition, terms, secret, daily } },
      ]);
    }
    if (!state.terms) return noSuchCompetition(competition);
    if (act.action === 'amend') return amend(state, act, act.standings);
    if (state.cancelled) {
      const byAdmin = act.action === 'change' || act.action === 'finalize';
      return byAdmin ? refuse('conflict', `${competition} was cancelled.`) : NOTHING_TO_DO;
    }

    switch (act.action) {
      case 'change':
        if (act.now >= Date.parse(state.terms.opensAt) || roundIn(state, 1).opened) {
          return refuse('conflict', `${competition} has opened, and can now only be cancelled.`);
        }
        if (fault) return refuse('invalid_request', fault);
        return accept([
          { stream, type: 'CompetitionChanged', data: { v: 1, competition, terms: act.terms } },
        ]);
      case 'cancel':
        return accept([
          { stream, type: 'CompetitionCancelled', data: { v: 1, competition, reason: act.reason } },
        ]);
      case 'advance':
        return advance(state, { competition, round: act.round }, act.now, act.rulesVersion);
      default:
        return conclude(state, { competition, round: act.round }, act.standings, act.action);
    }
  },
};

function advance(
  state: CompetitionState,
  ref: RoundRef,
  now: number,
  rulesVersion: number,
): Decision {
  const { opensAt, closesAt } = timesOf(state.terms!, ref.round);
  const { opened, closedAt } = roundIn(state, ref.round);
  const events: NewEvent[] = [];
  if (!opened && now >= Date.parse(opensAt)) events.push(roundOpened(state, ref, rulesVersion));
  if (!closedAt && now >= Date.parse(closesAt)) {
    events.push({ stream: roundStream(ref), type: 'RoundClosed', data: { v: 1, ...ref } });
  }
  return accept(events);
}

function conclude(
  state: CompetitionState,
  ref: RoundRef,
  standings: RoundStandings,
  by: 'settle' | 'finalize',
): Decision {
  const round = roundIn(state, ref.round);
  const stream = roundStream(ref);
  if (!round.closedAt)
    return refuse('conflict', `Round ${ref.round} of ${ref.competition} has not closed.`);
  if (isFinal(round)) return NOTHING_TO_DO;
  if (by === 'settle' && state.terms!.finalize === 'manual') {
    return round.held
      ? NOTHING_TO_DO
      : accept([{ stream, type: 'RoundHeld', data: { v: 1, ...ref } }]);
  }
  return accept([{ stream, type: 'RoundFinalized', data: { v: 1, ...ref, ...standings } }]);
}

/** Two replicas may look at the board at different times. Only the later look counts. */
function amend(
  state: CompetitionState,
  { competition, round }: RoundRef,
  standings: RoundStandings,
): Decision {
  const declared = roundIn(state, round).standings.at(-1);
  if (!declared || declared.digest === standings.digest || declared.asOf >= standings.asOf) {
    return NOTHING_TO_DO;
  }
  const data = { v: 1, competition, round, ...standings } as const;
  return accept([{ stream: roundStream(data), type: 'RoundAmended', data }]);
}
