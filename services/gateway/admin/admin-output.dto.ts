import { RUN_STATUSES } from '#contracts';
import type * as api from '#contracts';
import { Is, IsOpen, LIST, NULLABLE, TIME, UUID } from '../http/output';

const NEXT_BEFORE = 'Send it as `before` for the next page. Null on the last.';

class RatesDto {
  @Is('number') opened!: number;
  @Is('number') submitted!: number;
  @Is('number') verdicts!: number;
  @Is('number', 'Mean time from submission to first verdict.', NULLABLE) latencyMs!: number | null;
}

class ActivitySampleDto extends RatesDto implements api.ActivitySample {
  @Is('string', 'The second that was counted.', TIME) at!: string;
}

class OldestPendingDto {
  @Is('string', UUID) runId!: string;
  @Is('string', TIME) since!: string;
  @Is('number') ageMs!: number;
}

class BacklogDto implements api.Backlog {
  @Is('integer', 'Runs that wait for a verdict.') pending!: number;
  @Is(OldestPendingDto, NULLABLE) oldestPending!: OldestPendingDto | null;
}

export class RebuildDto implements api.Rebuild {
  @Is('integer') generation!: number;
  @Is('integer', 'The log position that it has reached.') checkpoint!: number;
  @Is('integer', 'The position at which it takes over.') target!: number;
  @Is('string', TIME) startedAt!: string;
}

class ProjectionDto {
  @Is('integer') generation!: number;
  @Is('integer') checkpoint!: number;
  @Is('integer', 'In events.', NULLABLE) lag!: number | null;
  @Is(RebuildDto, NULLABLE) rebuild!: RebuildDto | null;
}

class VerifierDto implements api.VerifierStatus {
  @Is('string') id!: string;
  @Is('string', TIME) startedAt!: string;
  @Is('integer', 'Runs replayed since it started.') jobs!: number;
  @Is('integer', 'Runs replayed in the last minute.') recentJobs!: number;
  @Is('number', 'Of the last minute’s jobs, from 0 to 1.') share!: number;
}

class ReverificationDto implements api.Reverification {
  @Is('integer') id!: number;
  @Is('string') game!: string;
  @Is('integer', 'The log position that it has reached.') cursor!: number;
  @Is('integer', 'The position at which it ends.') target!: number;
  @Is('integer', 'Runs sent to the verifiers so far.') requested!: number;
  @Is('boolean') done!: boolean;
}

export class OverviewDto implements api.Overview {
  @Is('string', TIME) at!: string;
  @Is(RatesDto, 'Per second, over the last ten seconds.', NULLABLE) rates!: RatesDto | null;
  @Is(ActivitySampleDto, 'The last two minutes, oldest first.', LIST, NULLABLE)
  activity!: ActivitySampleDto[] | null;
  @Is(BacklogDto, NULLABLE) backlog!: BacklogDto | null;
  @Is('integer', 'The log’s last position.', NULLABLE) head!: number | null;
  @Is(ProjectionDto, NULLABLE) projection!: ProjectionDto | null;
  @Is(VerifierDto, LIST) verifiers!: VerifierDto[];
  @Is(ReverificationDto, 'The latest few, newest first.', LIST, NULLABLE)
  reverifications!: ReverificationDto[] | null;
}

class AdminRunDto implements api.AdminRun {
  @Is('string', UUID) runId!: string;
  @Is('string') game!: string;
  @Is('integer') rulesVersion!: number;
  @Is('string', { enum: RUN_STATUSES }) status!: api.RunStatus;
  @Is('string', NULLABLE) name!: string | null;
  @Is('boolean') banned!: boolean;
  @Is('integer', NULLABLE) score!: number | null;
  @Is('integer', 'The score that a re-verification replaced, if it differed.', NULLABLE)
  previousScore!: number | null;
  @Is('string', LIST) flags!: string[];
  @Is('string', 'When it was submitted or, for an unused ticket, opened.', TIME) createdAt!: string;
}

export class RunPageDto implements api.RunPage {
  @Is(AdminRunDto, 'Newest first.', LIST) runs!: AdminRunDto[];
  @Is('integer', NEXT_BEFORE, NULLABLE) nextBefore!: number | null;
}

class EventDto {
  @Is('integer', 'In the whole log: from 1, without gaps.') position!: number;
  @Is('string', '`run:<id>`, `player:<key>` or `game:<slug>`.') stream!: string;
  @Is('integer', 'In its stream.') version!: number;
  @Is('string') type!: string;
  @Is('string', TIME) at!: string;
  @IsOpen('Depends on `type`. Its `v` is the version of its shape.') data!: object;
}

export class AdminRunDetailDto extends AdminRunDto implements api.AdminRunDetail {
  @Is('integer', { format: 'int64' }) seed!: number;
  @Is('string', TIME) expiresAt!: string;
  @Is(EventDto, LIST) events!: api.LoggedEvent[];
}

export class EventPageDto implements api.EventPage {
  @Is(EventDto, LIST) events!: api.LoggedEvent[];
}

export class ModerationPageDto extends EventPageDto implements api.ModerationPage {
  @Is('integer', NEXT_BEFORE, NULLABLE) nextBefore!: number | null;
}

export class ModerationReceiptDto implements api.ModerationReceipt {
  @Is('boolean', 'False if things already stood that way, so that nothing was recorded.')
  changed!: boolean;
  @Is('integer', 'The log position from which the effect holds.') position!: number;
  @Is('boolean', 'Whether the boards show it yet.') applied!: boolean;
}
