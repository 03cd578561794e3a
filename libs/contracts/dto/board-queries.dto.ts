import { PickType } from '@nestjs/swagger';
import { ArrayMaxSize, IsArray, IsBoolean, IsIn, IsString, MaxLength } from 'class-validator';
import { LIMITS } from '../limits';
import { PACES, type Pace } from '../pace';
import { DEFAULT_GAME, PERS, WINDOWS, type BoardWindow, type Per } from '../vocabulary';
import { ToBoolean } from './conversions';
import {
  IsCode,
  IsCountry,
  IsPlayerId,
  IsRound,
  IsRulesVersion,
  IsTeam,
  Optional,
  PageSize,
  Required,
} from './fields';

const NAME = 'An anonymous player’s name, in any spelling.';
const ACCOUNT = 'An account, instead of `name`.';
const PACE = '`live` ranks only runs that were played in real time.';

/** Which runs are ranked. Every board route takes these, so a new filter is one more field here. */
export class BoardFilter {
  @Optional('Whose board.', { default: DEFAULT_GAME }) @IsString() game?: string;
  @Optional('Required for a game with modes: each has its own boards.') @IsString() mode?: string;
  @Optional('By the game’s `periods`, or else in UTC with ISO weeks.', { default: 'all' })
  @IsIn(WINDOWS)
  window?: BoardWindow;
  @Optional(
    'Such as `2026-12-25`, `2026-W52` or `2026-12`. A week that does not start on Monday is named by its first day. By default the current one.',
  )
  @IsCode(16)
  period?: string;
  @Optional('By default the current one.') @IsRulesVersion() rulesVersion?: number;
  @Optional('Only the accounts of this country, ranked among themselves.')
  @IsCountry()
  country?: string;
  @Optional(PACE, { default: 'open' }) @IsIn(PACES) pace?: Pace;
  @Optional('A competition’s board instead: each player’s best entry in one round.')
  @IsString()
  competition?: string;
  @Optional('With `competition`. By default the last that opened.') @IsRound() round?: number;
  @Optional('A summed board instead, by its slug in `/api/boards`.') @IsString() board?: string;
  @Optional(
    'Only the runs that were submitted for this team. On a board of teams: whom to be around.',
  )
  @IsTeam()
  team?: string;
}

export class ExportQuery extends BoardFilter {
  @Optional('Every run, or each player’s best.', { default: 'run' }) @IsIn(PERS) per?: Per;
  @Optional('Only these accounts, ranked among themselves. It implies `per=player`.')
  @IsArray()
  @ArrayMaxSize(LIMITS.friends)
  @IsPlayerId({ each: true })
  players?: readonly string[];
}

export class SnapshotQuery extends ExportQuery {
  @Optional('False gives the rows as a page has them, without what a mirror needs.', {
    default: true,
  })
  @ToBoolean
  @IsBoolean()
  keys?: boolean;
}

export class StreamQuery extends ExportQuery {}

export class ScoresQuery extends ExportQuery {
  @Optional(
    'Only the rows whose name holds this text, whatever its case and accents. Whole names come first, and each row keeps its rank on the board.',
  )
  @IsString()
  @MaxLength(LIMITS.nameBytes)
  q?: string;
  @PageSize('Rows on the page.', LIMITS.topRows) limit?: number;
  @Optional('A `nextCursor` or `prevCursor` of the same board.') @IsCode() cursor?: string;
}

export class NeighboursQuery extends BoardFilter {
  @Optional(NAME, { example: 'Ann' }) @IsString() name?: string;
  @Optional(ACCOUNT) @IsPlayerId() playerId?: string;
  @PageSize('Rows to give.', LIMITS.aroundRows) size?: number;
}

const OF_ONE_PLAYER = ['name', 'playerId', 'window', 'period', 'pace'] as const;
// Its type is spelt out, or the client's declarations would import Nest's.
const OnePlayer: new () => Pick<NeighboursQuery, (typeof OF_ONE_PLAYER)[number]> = PickType(
  NeighboursQuery,
  OF_ONE_PLAYER,
);

export class CountedRunsQuery extends OnePlayer {
  @Required('A summed board’s slug.', { example: 'season-1' }) @IsString() board!: string;
  @Optional('Only the runs that were submitted for this team.') @IsTeam() team?: string;
  @PageSize('Runs on the page.', LIMITS.pageRows) limit?: number;
  @Optional('The last page’s `nextCursor`.') @IsCode() cursor?: string;
}

export class PodiumsQuery {
  @Optional('Whose podiums.', { default: DEFAULT_GAME }) @IsString() game?: string;
  @Optional('Required for a game with modes.') @IsString() mode?: string;
  @Optional('By default the current one.') @IsRulesVersion() rulesVersion?: number;
  @Optional('The length of a period.', { default: 'day' }) @IsIn(WINDOWS) window?: BoardWindow;
  @Optional('Refused: a summed board’s podiums are on its pages.') @IsString() board?: string;
  @PageSize('Podiums on the page.', LIMITS.usualPodiumPage, LIMITS.podiumPage) limit?: number;
  @Optional('The last page’s `nextCursor`.') @IsCode() cursor?: string;
}

export class PlayerQuery {
  @Optional(NAME, { example: 'Ann' }) @IsString() name?: string;
  @Optional(ACCOUNT) @IsPlayerId() playerId?: string;
  @Optional('Only this game.') @IsString() game?: string;
  @Optional('Without one, a game with modes has null placings.') @IsString() mode?: string;
  @Optional('By default each game’s current one.') @IsRulesVersion() rulesVersion?: number;
  @Optional(PACE, { default: 'open' }) @IsIn(PACES) pace?: Pace;
  @Optional('The last page’s `nextCursor`, for older runs.') @IsCode() cursor?: string;
}
