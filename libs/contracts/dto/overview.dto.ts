import { ApiSchema } from '@nestjs/swagger';
import { PART_STATES, type PartState } from '../vocabulary';
import { Is, LIST, NULLABLE, TIME, UUID } from './output';

class Rates {
  @Is('number') opened!: number;
  @Is('number') submitted!: number;
  @Is('number') verdicts!: number;
  @Is('number', 'Mean time from submission to first verdict. Null if there was none.', NULLABLE)
  latencyMs!: number | null;
}

/** What the log gained in one second. */
export class ActivitySample extends Rates {
  @Is('string', 'The second that was counted.', TIME) at!: string;
}

class OldestPending {
  @Is('string', UUID) runId!: string;
  @Is('string', TIME) since!: string;
  @Is('number') ageMs!: number;
}

export class Backlog {
  @Is('integer', 'Runs that wait for a verdict.') pending!: number;
  @Is(OldestPending, NULLABLE) oldestPending!: OldestPending | null;
}

export class Rebuild {
  @Is('integer') generation!: number;
  @Is('integer', 'The log position that it has reached.') checkpoint!: number;
  @Is('integer', 'The position at which it takes over.') target!: number;
  @Is('string', TIME) startedAt!: string;
}

export class EndedRebuild {
  @Is('integer') generation!: number;
  @Is('string', TIME) startedAt!: string;
  @Is('string', TIME) endedAt!: string;
  @Is('string', { enum: ['finished', 'stopped'] }) outcome!: 'finished' | 'stopped';
  @Is('integer', 'Runs that it went through.') runs!: number;
  @Is('integer', 'Runs that came out otherwise than on the old boards.') changed!: number;
}

export class Stopped {
  @Is('boolean', 'False if none was under way.') stopped!: boolean;
}

class Projection {
  @Is('integer') generation!: number;
  @Is('integer') checkpoint!: number;
  @Is('integer', 'In events.', NULLABLE) lag!: number | null;
  @Is(Rebuild, 'The one under way.', NULLABLE) rebuild!: Rebuild | null;
  @Is(EndedRebuild, NULLABLE) lastRebuild!: EndedRebuild | null;
}

export class VerifierStatus {
  @Is('string') id!: string;
  @Is('string', TIME) startedAt!: string;
  @Is('integer', 'Runs replayed since it started.') jobs!: number;
  @Is('integer', 'Runs replayed in the last minute.') recentJobs!: number;
}

@ApiSchema({ name: 'Verifier' })
class VerifierShare extends VerifierStatus {
  @Is('number', 'Of the last minute’s jobs, from 0 to 1.') share!: number;
}

/** A re-verification of all of a game's runs. */
export class Reverification {
  @Is('integer') id!: number;
  @Is('string') game!: string;
  @Is('integer', 'The log position that it has reached.') cursor!: number;
  @Is('integer', 'The position at which it ends.') target!: number;
  @Is('integer', 'Runs sent to the verifiers so far.') requested!: number;
  @Is('integer', 'Of those, runs that still wait for a verdict.') waiting!: number;
  @Is('integer', 'Runs that keep their score unreplayed, since their logs are pruned.')
  skipped!: number;
  @Is('integer', 'Runs whose score changed.') changed!: number;
  @Is('integer', 'Runs that failed, or are newly rejected.') failed!: number;
  @Is('string', 'The first few of those. One that failed keeps any score that it had.', LIST)
  failedRunIds!: string[];
  @Is('boolean') done!: boolean;
  @Is('boolean', 'A moderator ended it early.') stopped!: boolean;
  @Is('string', TIME) startedAt!: string;
  @Is('string', TIME, NULLABLE) endedAt!: string | null;
}

export class DesyncCount {
  @Is('string') game!: string;
  @Is('integer') rulesVersion!: number;
  @Is('integer', 'Runs whose `expectedScore` was not the verified score.') runs!: number;
}

/** A section is null while the service that knows it is out of reach. */
export class Overview {
  @Is('string', TIME) at!: string;
  @Is('string', { enum: PART_STATES }) postgres!: PartState;
  @Is('boolean', 'Whether a studio’s players can sign in, by a JWT.') studioSignIn!: boolean;
  @Is(Rates, 'Per second, over the last ten seconds.', NULLABLE) rates!: Rates | null;
  @Is(ActivitySample, 'The last two minutes, oldest first.', LIST, NULLABLE)
  activity!: ActivitySample[] | null;
  @Is(Backlog, NULLABLE) backlog!: Backlog | null;
  @Is('integer', 'The log’s last position.', NULLABLE) head!: number | null;
  @Is(Projection, NULLABLE) projection!: Projection | null;
  @Is(VerifierShare, LIST) verifiers!: VerifierShare[];
  @Is(Reverification, 'The latest few and each game’s last, newest first.', LIST, NULLABLE)
  reverifications!: Reverification[] | null;
  @Is(DesyncCount, LIST, NULLABLE) desyncs!: DesyncCount[] | null;
}
