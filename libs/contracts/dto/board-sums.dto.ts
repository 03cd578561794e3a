/** Summed boards and teams. */
import { OmitType } from '@nestjs/swagger';
import {
  ArrayMaxSize,
  ArrayNotEmpty,
  IsArray,
  IsIn,
  IsInt,
  IsString,
  Length,
  Matches,
  Max,
  Min,
  ValidateIf,
} from 'class-validator';
import { LIMITS, SUM_LIMITS } from '../limits';
import { Board, Row, SumRow } from './boards.dto';
import { ToInt, ToStorableText, ToText, ToUtc } from './conversions';
import {
  IsIntBetween,
  IsPlayerId,
  IsSubject,
  IsTeam,
  IsTime,
  mustBe,
  Optional,
  Required,
} from './fields';
import { SLUG, SLUG_RULE } from './organising.dto';
import { Is, LIST, MODE, NEXT_CURSOR, NULLABLE, OPTIONAL, TIME } from './output';

const SUMMANDS = ['best', 'latest', 'total', 'points'] as const;
const SUMMED_BY = ['player', 'team'] as const;
export type Summand = (typeof SUMMANDS)[number];
export type SummedBy = (typeof SUMMED_BY)[number];

const SCORE =
  'What a player gets in each mode: their best run’s score, their latest run’s, the total of all their runs, or the points for their place.';
const POINTS = 'With `score: "points"`: for the first place among players, the second, and so on.';
const TEAM_BEST = 'With `by: "team"`: only so many of a team’s best members count.';
const FROM = 'It counts the runs that were submitted from this time.';
const TO = 'It counts the runs that were submitted before this time.';

export class NewSummedBoard {
  @Required('Its name in URLs.', { example: 'season-1', pattern: SLUG.source })
  @ToText
  @Matches(SLUG, mustBe(SLUG_RULE))
  slug!: string;
  @Optional('What players see. By default the slug.')
  @ToStorableText
  @IsString()
  @Length(1, LIMITS.titleLength)
  name?: string;
  @Required('Whose runs, under its current rules version.', { example: 'surge' })
  @IsString()
  game!: string;
  @Optional('By default all that the game has now.')
  @IsArray()
  @ArrayNotEmpty()
  @ArrayMaxSize(SUM_LIMITS.modes)
  @ToText
  @IsString({ each: true })
  modes?: readonly string[];
  @Required(SCORE, { example: 'total' }) @IsIn(SUMMANDS) score!: Summand;
  @Optional(POINTS)
  @IsArray()
  @ArrayNotEmpty()
  @ArrayMaxSize(SUM_LIMITS.places)
  @ToInt
  @IsInt({ each: true })
  @Min(0, { each: true })
  @Max(Number.MAX_SAFE_INTEGER, { each: true })
  points?: readonly number[];
  @Optional('Whom it ranks.', { default: 'player' }) @IsIn(SUMMED_BY) by?: SummedBy;
  @Optional(TEAM_BEST) @IsIntBetween(1, SUM_LIMITS.teamBest) teamBest?: number;
  @Optional(FROM, { example: '2027-01-01T00:00:00Z' }) @ToUtc @IsTime() from?: string;
  @Optional(TO, { example: '2027-04-01T00:00:00Z' }) @ToUtc @IsTime() to?: string;
}

export class SummedBoard {
  @Is('string') slug!: string;
  @Is('string') name!: string;
  @Is('string') game!: string;
  @Is('integer', 'The game’s, when the board was made.') rulesVersion!: number;
  @Is('string', 'Absent for a game without modes.', LIST, OPTIONAL) modes?: readonly string[];
  @Is('string', SCORE, { enum: SUMMANDS }) score!: Summand;
  @Is('integer', POINTS, LIST, OPTIONAL) points?: readonly number[];
  @Is('string', { enum: SUMMED_BY }) by!: SummedBy;
  @Is('integer', TEAM_BEST, OPTIONAL) teamBest?: number;
  @Is('string', FROM, TIME, OPTIONAL) from?: string;
  @Is('string', TO, TIME, OPTIONAL) to?: string;
  @Is('string', TIME) createdAt!: string;
}

export class SummedBoardsQuery {
  @Optional('Only this game’s.') @IsString() game?: string;
}

export class SummedBoardList {
  @Is(SummedBoard, 'Oldest first.', LIST) boards!: SummedBoard[];
}

const OF_RUNS = ['mode', 'competition', 'round', 'scores', 'podium'] as const;
// Its type is spelt out, or the client's declarations would import Nest's.
const Page: new () => Omit<Board, (typeof OF_RUNS)[number]> = OmitType(Board, OF_RUNS);

export class SumPage extends Page {
  @Is('string', 'Its slug.') board!: string;
  @Is('string', { enum: SUMMED_BY }) by!: SummedBy;
  @Is(SumRow, LIST) scores!: SumRow[];
  @Is(SumRow, 'The first three rows.', LIST) podium!: SumRow[];
}

export class SumsAround {
  @Is(SumRow, LIST) scores!: SumRow[];
  @Is('integer', 'Rows on the whole board.') total!: number;
}

export class CountedRun extends Row {
  @Is('string', MODE) mode?: string;
  @Is('integer', 'What it adds: its score, or its points.') value!: number;
  @Is('string', 'Its player’s, when it was submitted.', OPTIONAL) team?: string;
}

export class CountedRuns<Own = unknown> {
  @Is('integer', 'Counted runs, on all pages.') total!: number;
  @Is(CountedRun, 'Newest first, each with its all-time rank among runs.', LIST)
  runs!: (CountedRun & Own)[];
  @Is('string', NEXT_CURSOR) nextCursor!: string | null;
}

/** For an account, chosen by exactly one of the first two fields. */
export class TeamChange {
  @Optional('An account.') @IsPlayerId() playerId?: string;
  @Optional('An account, by the `sub` of a studio’s JWT.') @IsSubject() subject?: string;
  @Required('Your own name or id for it. Null means none.', { example: 'Otters', nullable: true })
  @ValidateIf((_, team) => team !== null)
  @IsTeam()
  team!: string | null;
}

export class Membership {
  @Is('string') playerId!: string;
  @Is('string', NULLABLE) team!: string | null;
}
