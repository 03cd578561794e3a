import { IsString } from 'class-validator';
import { STATS_LIMITS } from '../limits';
import { ToUtc } from './conversions';
import { IsTime, Optional } from './fields';
import { Is, LIST, NULLABLE } from './output';

const DATE = { format: 'date' };

export class StatsQuery {
  @Optional('Only this game’s runs, and those who played it.') @IsString() game?: string;
  @Optional('The same for a mode.') @IsString() mode?: string;
  @Optional(`The first day, in UTC. By default the range has ${STATS_LIMITS.usualDays} days.`)
  @ToUtc
  @IsTime()
  from?: string;
  @Optional('The last day, which is included. By default today.') @ToUtc @IsTime() to?: string;
}

/** Runs by the status that they have now. */
export class RunCounts {
  @Is('integer') pending!: number;
  @Is('integer') verified!: number;
  @Is('integer') rejected!: number;
  @Is('integer') failed!: number;
  @Is('integer') disqualified!: number;
}

export class DayStats {
  @Is('string', DATE) date!: string;
  @Is('integer', 'Players who submitted a run.') activePlayers!: number;
  @Is('integer', 'Those of them who had never done so before.') newPlayers!: number;
  @Is(RunCounts) runs!: RunCounts;
}

export class Retention {
  @Is('integer', '1, 7 or 30.') afterDays!: number;
  @Is('integer', 'The range’s new players for whom that day has come.') players!: number;
  @Is('integer', 'Those of them who played on exactly that day.') returned!: number;
  @Is('number', 'From 0 to 1. Null without players.', NULLABLE) rate!: number | null;
}

export class RejectionCount {
  @Is('string', 'In the game’s own words.') cause!: string;
  @Is('integer') runs!: number;
}

export class ScoreBucket {
  @Is('integer', 'Its lowest score.') from!: number;
  @Is('integer', 'Its highest.') to!: number;
  @Is('integer') runs!: number;
}

export class Percentiles {
  @Is('integer') p50!: number;
  @Is('integer') p90!: number;
  @Is('integer') p95!: number;
  @Is('integer') p99!: number;
}

export class Stats {
  @Is('string', DATE) from!: string;
  @Is('string', DATE) to!: string;
  @Is(DayStats, 'Every day of the range, oldest first.', LIST) days!: DayStats[];
  @Is(Retention, LIST) retention!: Retention[];
  @Is(RejectionCount, `The ${STATS_LIMITS.causes} commonest causes.`, LIST)
  rejections!: RejectionCount[];
  @Is(ScoreBucket, 'Verified runs of players who are not banned, in equal steps.', LIST)
  scores!: ScoreBucket[];
  @Is(Percentiles, 'From a submission to its first verdict. Null if there was none.', NULLABLE)
  timeToVerdictMs!: Percentiles | null;
}
