import { getSchemaPath } from '@nestjs/swagger';
import { LIMITS, PERS, WINDOWS } from '#contracts';
import type * as api from '#contracts';
import { DEFAULT_GAME, GAME_SLUGS } from '../catalogue';
import { Code, Count, OneOf, Text, Whole } from '../http/input';
import { Is, IsOpen, LIST, NULLABLE, TIME } from '../http/output';
import { EntryDto, RowDto } from './rows.dto';

const NAME = { description: 'The player’s name, in any spelling.', required: true, example: 'Ann' };

export class StreamQueryDto {
  @Text({ description: 'Whose board.', enum: GAME_SLUGS, default: DEFAULT_GAME })
  game?: string;
  @OneOf(WINDOWS, { description: 'Days, ISO weeks and months are in UTC.', default: 'all' })
  window?: api.BoardWindow;
}

export class ScopeQueryDto extends StreamQueryDto {
  @Code(16, {
    description: 'Such as `2026-12-25`, `2026-W52` or `2026-12`. By default the current one.',
  })
  period?: string;
  @Whole(1, 1_000_000, { description: 'A board never mixes versions. By default the current one.' })
  rulesVersion?: number;
}

export class WholeBoardQueryDto extends ScopeQueryDto {
  @OneOf(PERS, { description: 'Every run, or each player’s best.', default: 'run' })
  per?: api.Per;
}

export class BoardQueryDto extends WholeBoardQueryDto {
  @Count(LIMITS.pageRows, { description: 'Rows on the page.', default: LIMITS.topRows })
  limit?: number;
  @Code(256, { description: 'A `nextCursor` or `prevCursor` of the same board.' })
  cursor?: string;
}

export class AroundQueryDto extends ScopeQueryDto {
  @Text(NAME) name!: string;
  @Count(LIMITS.pageRows, { description: 'Rows to give.', default: LIMITS.aroundRows })
  size?: number;
}

export class PlayerQueryDto {
  @Text(NAME) name!: string;
}

export class BoardDto implements api.Board {
  @Is('string') game!: string;
  @Is('integer') rulesVersion!: number;
  @Is('string', { enum: PERS }) per!: api.Per;
  @Is('string', { enum: WINDOWS }) window!: api.BoardWindow;
  @Is('string', 'Null on the all-time board.', NULLABLE) period!: string | null;
  @Is('string', 'When the period ends.', TIME, NULLABLE) resetsAt!: string | null;
  @Is('integer', 'Rows on the whole board.') total!: number;
  @Is(RowDto, LIST) scores!: RowDto[];
  @Is(RowDto, 'The three best players’ best runs, ranked 1 to 3.', LIST) podium!: RowDto[];
  @Is('string', 'Null on the last page.', NULLABLE) nextCursor!: string | null;
  @Is('string', 'Null on the first page.', NULLABLE) prevCursor!: string | null;
}

export class AroundDto implements api.Around {
  @Is(RowDto, LIST) scores!: RowDto[];
  @Is('integer', 'Players on the whole board.') total!: number;
}

class PlacingDto implements api.Placing {
  @Is('string', NULLABLE) period!: string | null;
  @Is('integer', 'Among players.') rank!: number;
  @Is('integer') total!: number;
  @Is(RowDto) best!: RowDto;
}

export class PlacingsDto implements Record<api.BoardWindow, PlacingDto | null> {
  @Is(PlacingDto, NULLABLE) all!: PlacingDto | null;
  @Is(PlacingDto, NULLABLE) day!: PlacingDto | null;
  @Is(PlacingDto, NULLABLE) week!: PlacingDto | null;
  @Is(PlacingDto, NULLABLE) month!: PlacingDto | null;
}

class RecentRunDto extends EntryDto {
  @Is('string') game!: string;
  @Is('integer') rulesVersion!: number;
}

export class PlayerPageDto implements api.PlayerPage {
  @Is('string', 'As spelled in their latest run.') name!: string;
  @IsOpen('By game. A window is null where they have no listed run in its current period.', {
    additionalProperties: { $ref: getSchemaPath(PlacingsDto) },
  })
  games!: Record<string, PlacingsDto>;
  @Is(RecentRunDto, 'Newest first, each with its all-time rank among runs.', LIST)
  recentRuns!: RecentRunDto[];
}
