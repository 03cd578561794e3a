/**
 * Events as the admin API shows them. Programs depend on these shapes, so they only ever gain
 * fields: `v` stays 1, and the actor and the request's id stand in `data` as well as in `metadata`.
 */
import type * as log from './events';

type Verdicts = log.VerdictEvent['type'];
type WithRequestId = 'RunSubmitted' | 'ReverificationRequested' | Verdicts;

type Published<E extends log.DomainEvent> = E extends unknown
  ? {
      type: E['type'];
      data: Omit<E['data'], 'v' | 'tokenHash' | 'positions' | 'secret'> & {
        v: 1;
      } & (E['data'] extends {
          reason: string;
        }
          ? Justification
          : unknown) &
        (E['type'] extends WithRequestId ? { requestId: string } : unknown);
    }
  : never;

/** Who acted and why. */
export interface Justification {
  actor: string;
  reason: string;
}

export type { Metadata, SubmissionRef } from './events';
export type RunOpened = Published<log.RunOpened>;
export type RunSubmitted = Published<log.RunSubmitted>;
export type RunVerified = Published<log.RunVerified>;
export type RunFailed = Published<log.RunFailed>;
export type ReverificationRequested = Published<log.ReverificationRequested>;
export type RunDisqualified = Published<log.RunDisqualified>;
export type RunReinstated = Published<log.RunReinstated>;
export type PlayerBanned = Published<log.PlayerBanned>;
export type PlayerUnbanned = Published<log.PlayerUnbanned>;
export type GameReverificationRequested = Published<log.GameReverificationRequested>;
export type RunEvent = Published<log.RunEvent>;
export type PlayerEvent = PlayerBanned | PlayerUnbanned;
export type DomainEvent = Published<log.DomainEvent>;

/** `id` and `metadata` are always sent; they are optional for programs that build such events. */
export type LoggedEvent<E extends DomainEvent = DomainEvent> = E &
  Omit<log.Placement, 'id' | 'metadata'> &
  Partial<Pick<log.Placement, 'id' | 'metadata'>> & {
    /** The reader is no owner, so its `seed` or `log` is left out, as is the id of an open ticket. */
    withheld?: true;
  };
