/**
 * A finish flows one way, as a chain of events with no replies between:
 *
 *     gateway ─► replay-verifier ─► run-ticket ─► leaderboard ─► gateway
 *         received            replayed       committed       ranked
 *
 * Each message is a list. Any may be lost, and the gateway then asks run-ticket itself.
 */
import type { Progress } from './board-requests';
import type { Answer } from './errors';
import type { LoggedEvent } from './events';
import type { Submission, Submitted } from './run-requests';
import type { Traced } from './traced';
import type { Replayed, RunInput } from './verification';

/** What a finish waits for: word that it is stored, its ranks too, or those and its board's top. */
export type Wants = 'stored' | 'ranks' | 'top';

/** A request that waits at a gateway. */
export interface Waiter extends Traced {
  gateway: string;
  id: number;
  wants: Wants;
}

/** A submission, with what its gateway says of its ticket. run-ticket checks that. */
export type Finish = Submission & RunInput & { waiter?: Waiter };

/** At the most, what a run's input takes in a message beside its log. */
export function extraBytes({ sightings }: Pick<RunInput, 'sightings'>): number {
  return 24 * (sightings?.seen.length ?? 0);
}

/** Without `replayed`, the verifier could not begin or, with `replaying`, has not ended. */
export interface Passed {
  finish: Finish;
  replayed?: Replayed;
  replaying?: true;
}

/** An event without its log and its secrets. A verdict has the waiter of its finish. */
export type Committed = LoggedEvent & { waiter?: Waiter };

export interface FinishEvents {
  received: Finish[];
  replayed: Passed[];
  /** The ids of stored runs whose replay goes on, and which are therefore not lost. */
  replaying: string[];
  committed: Committed[];
  /** `tops` are as in `Standings`, and `runs` go with `ids`. */
  ranked: { ids: number[]; runs: Progress[]; tops: string[] };
  /** All that ends at run-ticket: a refusal, a repeat, or a run that is stored and not to be ranked yet. */
  answered: { id: number; answer: Answer<Submitted> }[];
}

export type FinishEvent = keyof FinishEvents;

/** `*` stands for a ruleset's name in the first, and for a gateway's id in the last two. */
export const FINISH_SUBJECTS: Record<FinishEvent, string> = {
  received: 'replayboard.received.*',
  replayed: 'replayboard.replayed',
  replaying: 'replayboard.replaying',
  committed: 'replayboard.committed',
  ranked: 'replayboard.ranked.*',
  answered: 'replayboard.answered.*',
};
