import { IsBoolean, IsNumber, Max, Min } from 'class-validator';
import { PRUNE_LIMITS } from '../limits';
import { ToBoolean } from './conversions';
import { IsIntBetween, IsPosition, Optional, Required } from './fields';
import { Is, LIST, NULLABLE } from './output';

const PARTS = ['input logs', 'events', 'boards', 'other'] as const;

export class PruneAct {
  @Required('Only runs that were submitted longer ago than this.', { example: 30 })
  @IsNumber()
  @Min(0)
  @Max(PRUNE_LIMITS.days)
  olderThanDays!: number;
  @Optional('So many runs at the top of each all-time board keep their logs.', {
    default: PRUNE_LIMITS.usualKeepTop,
  })
  @IsIntBetween(0, Number.MAX_SAFE_INTEGER)
  keepTop?: number;
  @Optional('Only count.', { default: false }) @ToBoolean @IsBoolean() dryRun?: boolean;
  @Optional('The `nextAfter` of the last answer.', { default: 0 }) @IsPosition() after?: number;
}

export class Pruned {
  @Is('integer', 'Input logs that were deleted or, in a dry run, would be.') pruned!: number;
  @Is('integer', 'What they took, as stored.') bytes!: number;
  @Is('integer', 'Logs that are as old, and stay.') kept!: number;
}

export class PrunedStretch extends Pruned {
  @Is('integer', 'Send it as `after` to go on. Null once the whole log is done.', NULLABLE)
  nextAfter!: number | null;
}

export class DiskPart {
  @Is('string', { enum: PARTS }) part!: (typeof PARTS)[number];
  @Is('integer', 'With its indexes, and with freed room that new rows will take.') bytes!: number;
  @Is('integer', 'An estimate of what new events add, before any pruning.') bytesPerDay!: number;
}

export class DiskUsage {
  @Is(DiskPart, 'All of the database.', LIST) parts!: DiskPart[];
  @Is('integer', 'On the disk of `DATA_DIR`. Null if there is none.', NULLABLE)
  freeBytes!: number | null;
  @Is('integer', '`LOG_RETENTION_DAYS`.', NULLABLE) retentionDays!: number | null;
}
