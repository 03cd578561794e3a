import type { AroundQuery, BoardQuery, BoardScope } from '#contracts';

/** The server's defaults: Surge, every run, all time, 25 rows. */
export type ScoresQuery = Partial<Omit<BoardQuery, 'have'>>;

export type NeighboursQuery = Partial<Omit<AroundQuery, 'player'>> & { name: string };

export type StreamQuery = Partial<Pick<BoardScope, 'game' | 'window'>>;

export type ExportQuery = Omit<ScoresQuery, 'limit' | 'cursor'>;

/** A run's inputs, as a recorder's log or, for Tidehook, as a list of actions. */
export type Submission = { name?: string; durationMs?: number } & (
  { log: string } | { actions: readonly object[] }
);

/** Why a moderator acts and, for the record, who they are. */
export interface Grounds {
  reason: string;
  actor?: string;
}
