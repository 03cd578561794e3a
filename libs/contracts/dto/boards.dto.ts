/** `Own` stands for a game's own fields of a row, beyond those of Surge and Tidehook. */
import { ApiExtraModels, getSchemaPath } from '@nestjs/swagger';
import { PERS, WINDOWS, type BoardWindow, type Per } from '../vocabulary';
import { LiveLimits } from './games.dto';
import {
  Is,
  IsOpen,
  LIST,
  MODE,
  NEXT_CURSOR,
  NULLABLE,
  OPTIONAL,
  PLAYER,
  TIME,
  UUID,
} from './output';
import { PLAYER_KEY, SUBMITTED, TIE_BREAK } from './public-events.dto';

class UnrankedRow {
  @Is('string', 'The run’s id.', UUID) id!: string;
  @Is('string') name!: string;
  @Is('string', PLAYER) playerId!: string | null;
  @Is('integer') score!: number;
  @Is('integer') durationMs!: number;
  @Is('string', 'When the run was submitted.', TIME) createdAt!: string;
  @Is('string', LIST) flags!: string[];
  @Is('string', 'Present if it was played in real time.', { enum: ['live'] }, OPTIONAL)
  pace?: 'live';
  @Is('integer', 'This field and the five after it are each game’s own.', OPTIONAL) level?: number;
  @Is('integer', OPTIONAL) bestTile?: number;
  @Is('integer', OPTIONAL) merges?: number;
  @Is('integer', OPTIONAL) height?: number;
  @Is('integer', OPTIONAL) stage?: number;
  @Is('integer', OPTIONAL) ticks?: number;
}

/** A listed run. */
export class Row extends UnrankedRow {
  @Is('integer', 'From 1. No two rows share one.') rank!: number;
  @Is('integer', 'With `players`: the rank among all players.', OPTIONAL) globalRank?: number;
}

/** On a summed board: a player, with `name` and `playerId`, or a team, with `team` and `members`. */
export class SumRow {
  @Is('integer', 'From 1. No two rows share one.') rank!: number;
  @Is('integer', 'With `players`: the rank on the whole board.', OPTIONAL) globalRank?: number;
  @Is('string', 'On a board of players, as is `playerId`.', OPTIONAL) name?: string;
  @Is('string', PLAYER, OPTIONAL) playerId?: string | null;
  @Is('string', 'On a board of teams, as is `members`.', OPTIONAL) team?: string;
  @Is('integer', 'It may pass 2^53.') score!: number;
  @Is('string', 'The score as text, only if JavaScript would round it.', OPTIONAL)
  exactScore?: string;
  @Is('integer', 'Who have a sum for it, among its best or not.', OPTIONAL) members?: number;
}

/** The first line of a snapshot. */
export class SnapshotHead {
  @Is('integer', 'The board is as of this position. Read the feed after it.') position!: number;
  @Is('integer', 'The rows that follow.') total!: number;
}

/** Each later line. Its own fields are those of the feed's events. */
export class SnapshotRow extends Row {
  @Is('string', PLAYER_KEY) playerKey!: string;
  @Is('integer', TIE_BREAK) tieBreak!: number;
  @Is('integer', SUBMITTED) submittedPosition!: number;
  @Is('boolean', 'True, since it is on this board.') listed!: true;
}

/** A verified run, listed or not. */
export class Entry extends UnrankedRow {
  @Is('integer', 'Null for a run that no board lists.', NULLABLE) rank!: number | null;
}

export class Board<Own = unknown> {
  @Is('string') game!: string;
  @Is('string', MODE) mode?: string;
  @Is('integer') rulesVersion!: number;
  @Is('string', 'Present on a competition’s board, as is `round`.', OPTIONAL) competition?: string;
  @Is('integer', OPTIONAL) round?: number;
  @Is('string', 'Present on a board of live runs.', { enum: ['live'] }, OPTIONAL) pace?: 'live';
  @Is(LiveLimits, 'With `pace`: what its game asks of a live run.', OPTIONAL)
  liveLimits?: LiveLimits;
  @Is('string', { enum: PERS }) per!: Per;
  @Is('string', { enum: WINDOWS }) window!: BoardWindow;
  @Is('string', 'Null on the all-time board.', NULLABLE) period!: string | null;
  @Is('string', 'When the period ends.', TIME, NULLABLE) resetsAt!: string | null;
  @Is('integer', 'Rows on the whole board or, with `q`, all that match.') total!: number;
  @Is(Row, LIST) scores!: (Row & Own)[];
  @Is(Row, 'The three best players’ best runs, ranked 1 to 3.', LIST) podium!: (Row & Own)[];
  @Is('string', 'Null on the last page.', NULLABLE) nextCursor!: string | null;
  @Is('string', 'Null on the first page.', NULLABLE) prevCursor!: string | null;
}

export class Around<Own = unknown> {
  @Is(Row, LIST) scores!: (Row & Own)[];
  @Is('integer', 'Players on the whole board.') total!: number;
}

export class PeriodPodium<Own = unknown> {
  @Is('string', 'Named as on a board. Null for all time.', NULLABLE) period!: string | null;
  @Is(Row, 'The three best players’ best runs, ranked 1 to 3.', LIST) podium!: (Row & Own)[];
}

export class PodiumPage<Own = unknown> {
  @Is(PeriodPodium, 'Newest first. A period without a listed run has none.', LIST)
  podiums!: PeriodPodium<Own>[];
  @Is('string', NEXT_CURSOR) nextCursor!: string | null;
}

/** A player's place in the current period of one window. */
export class Placing<Own = unknown> {
  @Is('string', NULLABLE) period!: string | null;
  @Is('integer', 'Among players.') rank!: number;
  @Is('integer') total!: number;
  @Is(Row) best!: Row & Own;
}

export class Placings<Own = unknown> implements Record<BoardWindow, Placing | null> {
  @Is(Placing, NULLABLE) all!: Placing<Own> | null;
  @Is(Placing, NULLABLE) day!: Placing<Own> | null;
  @Is(Placing, NULLABLE) week!: Placing<Own> | null;
  @Is(Placing, NULLABLE) month!: Placing<Own> | null;
}

export class RecentRun extends Entry {
  @Is('string') game!: string;
  @Is('string', MODE) mode?: string;
  @Is('integer') rulesVersion!: number;
  @Is('string', 'Present for an entry in a competition, as is `round`.', OPTIONAL)
  competition?: string;
  @Is('integer', OPTIONAL) round?: number;
}

/** A player's place on a summed board or, on a board of teams, that of their team. */
export class SumPlacing extends SumRow {
  @Is('string', 'Its slug.') board!: string;
  @Is('integer', 'Rows on that board.') total!: number;
}

@ApiExtraModels(Placings)
export class PlayerPage<Own = unknown> {
  @Is('string', 'An account’s name, or else as spelled in their latest run.') name!: string;
  @Is('string', PLAYER) playerId!: string | null;
  @Is('string', 'Present for an account that is in one.', OPTIONAL) team?: string;
  @IsOpen('By game. A window is null where they have no listed run in its current period.', {
    additionalProperties: { $ref: getSchemaPath(Placings) },
  })
  games!: Record<string, Record<keyof Placings, Placing<Own> | null>>;
  @Is(
    SumPlacing,
    'For all time. Present if they or their team are on a summed board.',
    LIST,
    OPTIONAL,
  )
  sums?: SumPlacing[];
  @Is(RecentRun, 'Newest first, each with its all-time rank among runs.', LIST)
  recentRuns!: (RecentRun & Own)[];
  @Is('string', 'Present if there are older runs.', OPTIONAL) nextCursor?: string;
}
