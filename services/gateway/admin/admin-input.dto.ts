import { LIMITS, RUN_STATUSES, type RunSearch, type RunStatus } from '#contracts';
import { GAME_SLUGS } from '../catalogue';
import { Code, Count, OneOf, Prose, Switch, Text, Whole } from '../http/input';

export const DEFAULT_ACTOR = 'admin';
export const PAGE_ITEMS = 50;
export const EVENT_PAGE_ITEMS = 100;

const REASON = { description: 'Why, for the log.', example: 'Played by a script' };

export class PageQueryDto {
  @Whole(0, Number.MAX_SAFE_INTEGER, { description: 'The last page’s `nextBefore`.' })
  before?: number;
  @Count(LIMITS.pageRows, { description: 'Items on the page.', default: PAGE_ITEMS })
  limit?: number;
}

export class RunSearchDto extends PageQueryDto implements RunSearch {
  @Text({ description: 'Only this game’s runs.', enum: GAME_SLUGS }) game?: string;
  @OneOf(RUN_STATUSES, { description: 'Without one, unused tickets are left out.' })
  status?: RunStatus;
  @Text({ description: 'Any part of a name, in any spelling.' }) name?: string;
  @Code(64, { description: 'Only runs with this flag.' }) flag?: string;
  @Switch({ description: 'Only runs whose score a re-verification changed.' }) rescored?: boolean;
}

export class LogQueryDto {
  @Whole(0, Number.MAX_SAFE_INTEGER, {
    description: 'The last position that you have.',
    default: 0,
  })
  after?: number;
}

export class EventQueryDto extends LogQueryDto {
  @Count(LIMITS.eventPage, { description: 'Events on the page.', default: EVENT_PAGE_ITEMS })
  limit?: number;
}

export class ActorDto {
  @Prose(100, { description: 'Who is acting, for the log.', default: DEFAULT_ACTOR })
  actor?: string;
}

export class ReverifyDto extends ActorDto {
  @Prose(LIMITS.reasonLength, REASON) reason?: string;
}

export class JustificationDto extends ActorDto {
  @Prose(LIMITS.reasonLength, { ...REASON, required: true }) reason!: string;
}

export class BanDto extends JustificationDto {
  @Text({ description: 'The player, in any spelling.', required: true, example: 'Ann' })
  name!: string;
}
