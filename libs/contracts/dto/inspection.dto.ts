import { IsBoolean, IsIn, IsString } from 'class-validator';
import type { LoggedEvent as PublishedEvent } from '../published-events';
import { LIMITS } from '../limits';
import { ADMIN_ROLES, type AdminRole } from '../roles';
import { RUN_STATUSES, type RunStatus } from '../vocabulary';
import { EventEnvelope } from './event.dto';
import { ToBoolean, ToUtc } from './conversions';
import {
  IsCode,
  IsIntBetween,
  IsPlayerId,
  IsPosition,
  IsSubject,
  IsTime,
  Optional,
  PageSize,
} from './fields';
import {
  COPIED_FROM,
  Is,
  LIST,
  MODE,
  NEXT_BEFORE,
  NEXT_CURSOR,
  NULLABLE,
  OPTIONAL,
  PLAYER,
  TIME,
  UUID,
} from './output';

const BEFORE = 'The last page’s `nextBefore`.';

export class AdminIdentity {
  @Is('string', 'The actor of its acts. Null for `ADMIN_TOKEN`, which has no name.', NULLABLE)
  name!: string | null;
  @Is('string', { enum: ADMIN_ROLES }) role!: AdminRole;
}

/** Which runs a moderator means, in a search and in a bulk act. */
export class RunCriteria {
  @Optional('Only this game’s runs.') @IsString() game?: string;
  @Optional('Only this mode’s runs.') @IsString() mode?: string;
  @Optional('Without one, unused tickets are left out.') @IsIn(RUN_STATUSES) status?: RunStatus;
  @Optional('Any part of a name, in any spelling.') @IsString() name?: string;
  @Optional('A whole name, in any spelling.') @IsString() exactName?: string;
  @Optional('Only this account’s runs.') @IsPlayerId() playerId?: string;
  @Optional('The same, by the `sub` of a studio’s JWT.') @IsSubject() subject?: string;
  @Optional('A run’s id, or its first four characters or more.') @IsCode(36) id?: string;
  @Optional('Only runs with this flag.') @IsCode(64) flag?: string;
  @Optional('Only runs whose score a re-verification changed or, if false, did not.')
  @ToBoolean
  @IsBoolean()
  rescored?: boolean;
  @Optional('Only runs with this score or more.')
  @IsIntBetween(Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER)
  minScore?: number;
  @Optional('Only runs with this score or less.')
  @IsIntBetween(Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER)
  maxScore?: number;
  @Optional('Only runs from this time on.') @ToUtc @IsTime() from?: string;
  @Optional('Only runs before this time.') @ToUtc @IsTime() to?: string;
}

export class RunSearch extends RunCriteria {
  @Optional('`score` puts the best first.', { default: 'newest' })
  @IsIn(['newest', 'score'])
  sort?: 'newest' | 'score';
  @Optional('The last page’s `nextCursor`, for either order.') @IsCode() cursor?: string;
  @Optional(BEFORE) @IsPosition() before?: number;
  @PageSize('Items on the page.', LIMITS.listItems) limit?: number;
}

/** A run as moderators see it. What a ticket or a pending run does not have yet is null. */
export class AdminRun {
  @Is('string', UUID) runId!: string;
  @Is('string') game!: string;
  @Is('string', MODE) mode?: string;
  @Is('integer') rulesVersion!: number;
  @Is('string', { enum: RUN_STATUSES }) status!: RunStatus;
  @Is('string', NULLABLE) name!: string | null;
  @Is('string', PLAYER) playerId!: string | null;
  @Is('boolean') banned!: boolean;
  @Is('integer', NULLABLE) score!: number | null;
  @Is('integer', 'The score that a re-verification replaced, if it differed.', NULLABLE)
  previousScore!: number | null;
  @Is('string', LIST) flags!: string[];
  @Is('string', COPIED_FROM) copiedFrom?: string;
  @Is('string', 'When it was submitted or, for an unused ticket, opened.', TIME) createdAt!: string;
}

export class RunPage {
  @Is(AdminRun, LIST) runs!: AdminRun[];
  @Is('integer', 'Matches on all pages. Null for unused tickets, which are not counted.', NULLABLE)
  total!: number | null;
  @Is('string', NEXT_CURSOR) nextCursor!: string | null;
  @Is('integer', NEXT_BEFORE) nextBefore!: number | null;
}

export class AdminRunDetail extends AdminRun {
  /** Programs rely on this being a number, so its type does not say that it can be absent. */
  @Is(
    'integer',
    'Until its round closes, only an owner sees an entry’s.',
    { format: 'int64' },
    OPTIONAL,
  )
  seed!: number;
  @Is('string', TIME) expiresAt!: string;
  @Is('string', 'Present for an entry in a competition, as is `round`.', OPTIONAL)
  competition?: string;
  @Is('integer', OPTIONAL) round?: number;
  @Is(
    'string',
    'What the engine said of a failed or rejected run, or of a verified one whose last re-verification failed.',
    OPTIONAL,
  )
  error?: string;
  @Is('string', 'Where it failed.', OPTIONAL) stack?: string;
  @Is('boolean', 'Present while a moderator’s approval keeps it out of review.', OPTIONAL)
  approved?: true;
  @Is('boolean', 'Present if its input log has been pruned, so that it has no replay.', OPTIONAL)
  logPruned?: true;
  @Is(EventEnvelope, LIST) events!: PublishedEvent[];
}

export class LogQuery {
  @Optional('The last position that you have.', { default: 0 }) @IsPosition() after?: number;
}

export class EventQuery extends LogQuery {
  @PageSize('Events on the page.', LIMITS.usualEventPage, LIMITS.eventPage) limit?: number;
}

export class EventPage {
  @Is(EventEnvelope, LIST) events!: PublishedEvent[];
}

export class PageQuery {
  @Optional(BEFORE) @IsPosition() before?: number;
  @PageSize('Items on the page.', LIMITS.listItems) limit?: number;
}

export class HistoryQuery extends PageQuery {
  @Optional('False hides the single acts that make up a bulk act.', { default: true })
  @ToBoolean
  @IsBoolean()
  parts?: boolean;
}

/** Moderation events, newest first. */
export class ModerationPage extends EventPage {
  @Is('integer', NEXT_BEFORE) nextBefore!: number | null;
}

export class ActiveBan {
  @Is('string', 'Null once the player has been erased.', NULLABLE) name!: string | null;
  @Is('string', PLAYER) playerId!: string | null;
  @Is('string') actor!: string;
  @Is('string') reason!: string;
  @Is('string', TIME) at!: string;
  @Is('integer', 'Of the ban in the log.') position!: number;
}

export class BanPage {
  @Is(ActiveBan, 'Newest first.', LIST) bans!: ActiveBan[];
  @Is('integer', NEXT_BEFORE) nextBefore!: number | null;
}
