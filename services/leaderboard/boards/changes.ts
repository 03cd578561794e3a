/** The rows of the leaderboard's tables, and the changes to them that memory and Postgres both take. */
import type { Course, RoundRef, RunResult, SummedBoard } from '#contracts';

/** What says which boards a run belongs on. */
export interface Entered extends Course {
  sharedSeed?: boolean;
  unplaced?: string;
}

/** The part of a board's row that the engine gives, less the score. */
export type Details = { durationMs: number; flags: string[] };

/** A submitted run, as its submission or its latest verdict leaves it. */
export interface Entry extends Entered {
  /** Of its submission. */
  position: number;
  verdictPosition?: number;
  runId: string;
  name: string;
  player: string;
  team?: string;
  /** Only for an anonymous name, and only where it differs from the player's key. */
  searchKey?: string;
  submittedAt: string;
  status: 'pending' | 'verified' | 'failed' | 'rejected';
  /** False if the game keeps it off the boards. */
  listed: boolean;
  flags: string[];
  pace?: 'live';
  previousScore?: number;
  /** Only its first verdict gives this, and later ones leave the column as it is. */
  waitMs?: number;
  /** These four are there when it is verified. */
  score?: number;
  tieBreak?: number;
  details?: Details;
  result?: RunResult;
}

/** The columns of an entry that moderation sets, and that no verdict touches. */
export type Rulings = { disqualified?: boolean; approved?: boolean; copiedFrom?: string };

export type CompetitionStep = { competition: string } & (
  | { step: 'terms'; terms: { game: string; modes?: readonly string[]; repeats: boolean } }
  | { step: 'opened'; course: Course & RoundRef }
  | { step: 'held' | 'final'; round: number }
  | { step: 'cancelled' }
);

/** The first verdict at `position` took first place from another run. */
export interface BrokenRecord {
  position: number;
  runId: string;
  runPosition: number;
  previousRunId: string;
  previousScore: number;
  previousPosition: number;
}

/** Which podium. The mode of a game without modes is empty here. */
export type PodiumName = {
  game: string;
  rulesVersion: number;
  mode: string;
  timeWindow: string;
  period: string;
};
export type Place = PodiumName & { place: number; runId: string; score: number; position: number };

type Write<Action, Table, Row> = { action: Action; table: Table; row: Row };

/**
 * `store` inserts a row or overwrites the columns given, `update` sets columns of a row that
 * exists, and `delete` removes one. `erase` removes, from every generation, the rows that have any
 * of the values listed.
 */
export type Change =
  | Write<'store', 'entries', Entry>
  | Write<'update', 'entries', { position: number } & Rulings>
  | Write<'store', 'bans', { player: string; position: number }>
  | Write<'delete', 'bans', { player: string }>
  | Write<'store', 'accounts', { player: string; name: string; searchKey: string }>
  | Write<'update', 'accounts', { player: string; country: string | null }>
  | Write<'update', 'accounts', { player: string; team: string | null }>
  | Write<'store', 'summed_boards', { slug: string; position: number; definition: SummedBoard }>
  | Write<'delete', 'summed_boards', { slug: string }>
  | Write<'store', 'competition_changes', { position: number; change: CompetitionStep }>
  | Write<'store', 'records', BrokenRecord>
  | Write<'store', 'podiums', Place>
  | Write<'delete', 'podiums', PodiumName & { place: number }>
  | Write<'store', 'erased', { position: number; positions: number[] }>
  | Write<'erase', 'entries' | 'bans' | 'podiums', { position: number[] }>
  | Write<'erase', 'records', { runPosition: number[] }>
  | Write<'erase', 'accounts', { player: string[] }>;
