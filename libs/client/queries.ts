import type { FinishBody } from '#contracts';

/** A run's inputs, as a recorder's log or, for Tidehook, as a list of actions. */
export type Submission = Omit<FinishBody, 'log' | 'actions'> &
  ({ log: string } | { actions: readonly object[] });

/** An account, by its id or by the `sub` claim of a studio's tokens. */
export type AccountChoice = { playerId: string } | { subject: string };

/** An account, or the anonymous player of a name. Plain text is such a name. */
export type PlayerChoice = string | { name: string } | AccountChoice;
