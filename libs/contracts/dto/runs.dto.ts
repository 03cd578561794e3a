/** `Own` and `OwnResult` stand for a game's own fields of a row and of a result. */
import { ApiProperty, ApiSchema } from '@nestjs/swagger';
import { Allow, IsInt, IsString, Max, Min } from 'class-validator';
import { GAME_LIMITS, LIMITS } from '../limits';
import { PACE_REASONS, PACES, type Pace, type PaceReason } from '../pace';
import { DEFAULT_GAME, RUN_STATUSES, type RunStatus } from '../vocabulary';
import { Entry, Row } from './boards.dto';
import { ToText } from './conversions';
import { IsPlayerId, IsRulesVersion, IsSubject, Optional, TEXT_OR_NUMBER } from './fields';
import {
  ANY_JSON,
  COPIED_FROM,
  Is,
  IsOpen,
  LIST,
  MODE,
  NULLABLE,
  OPTIONAL,
  PLAYER,
  TIME,
  UUID,
} from './output';

const RANK = 'Among all runs of the game and mode. Null for a run that no board lists.';
const PLAYER_RANK = 'The player among all players. Null if they have no listed run.';
const FLAGS = 'Hints for moderators. They change no score.';
const DESYNC = 'Present if the finish’s `expectedScore` differs from the verified score.';
const UNLESS_MINIMAL = 'Absent only after `Prefer: return=minimal`.';
const PARAMS = { description: 'What the studio’s server vouched for.', ...ANY_JSON, ...OPTIONAL };
const PACE = { description: '`live` if it was shown to be played in real time.', enum: PACES };
const PACE_REASON = { description: 'With `open`: why.', enum: PACE_REASONS, ...OPTIONAL };

/** Sent as the body or as the query. */
export class OpenRun {
  @Optional('The game to play.', { default: DEFAULT_GAME }) @IsString() game?: string;
  @Optional('Required for a game with modes.') @ToText @IsString(TEXT_OR_NUMBER) mode?: string;
  @Optional('The client’s, down to the game’s `minRulesVersion`. By default the current one.')
  @IsRulesVersion()
  rulesVersion?: number;
  @Optional('Enters this competition’s open round, which sets the game and the mode.')
  @ToText
  @IsString(TEXT_OR_NUMBER)
  competition?: string;
}

export class NewTicket extends OpenRun {
  @Optional('The account. Send this or `subject`.') @IsPlayerId() playerId?: string;
  @Optional('The studio’s id of the player. One that has no account gets one.')
  @IsSubject()
  subject?: string;
  @ApiProperty({
    description: `Any JSON of up to ${GAME_LIMITS.paramsBytes / 1024} KiB. The rules get it as \`play.params\`, and it is as public as the replay.`,
    ...ANY_JSON,
  })
  @Allow()
  params!: unknown;
}

/** The fields without a validator are the game's to check, and its guide says which it takes. */
@ApiSchema({ name: 'Finish' })
export class FinishBody {
  @Is(
    'string',
    `Tidied and cut to ${LIMITS.nameGraphemes} graphemes. Without one, \`anon\`. Ignored for an account’s run.`,
    OPTIONAL,
  )
  @IsString(TEXT_OR_NUMBER)
  name?: string;
  @Is('string', 'The inputs, in the game’s compact form.', OPTIONAL) log?: string;
  @IsOpen('Instead of `log`, for a game with a step API: every action, in order.', LIST, OPTIONAL)
  actions?: readonly object[];
  @Is('number', 'How long the run lasted, for a game that is played against the clock.', OPTIONAL)
  durationMs?: number;
  @Is('integer', 'The score that the client showed. It is never ranked, only compared.', OPTIONAL)
  @IsInt()
  @Min(Number.MIN_SAFE_INTEGER)
  @Max(Number.MAX_SAFE_INTEGER)
  expectedScore?: number;
  @Is('string', 'From the run’s checkpoints. Bad ones only make it `open`.', LIST, OPTIONAL)
  receipts?: readonly string[];
}

class TicketFields {
  @Is('string', 'Whoever knows it can use the ticket.', UUID) runId!: string;
  @Is('integer', 'From 0 to 4294967295.', { format: 'int64' }) seed!: number;
  @Is('string') game!: string;
  @Is('string', MODE) mode?: string;
  @Is('integer') rulesVersion!: number;
  @Is('string', TIME) expiresAt!: string;
  @Is('string', 'The account that the ticket is bound to, if any.', OPTIONAL, NULLABLE)
  playerId?: string | null;
  @Is('string', 'Present for an entry in a competition, as is `round`.', OPTIONAL)
  competition?: string;
  @Is('integer', OPTIONAL) round?: number;
  @Is(
    'string',
    'Present if the mode has data, which `/api/games/{game}/modes/{mode}` gives.',
    OPTIONAL,
  )
  modeHash?: string;
}

export class Ticket extends TicketFields {
  @ApiProperty(PARAMS) params?: unknown;
}

/** What Surge and Tidehook report. Another game has fields of its own instead. */
export class RunResult {
  @Is('integer', 'Actions that the run’s status refused.', OPTIONAL) ignoredActions!: number;
  @Is('integer', OPTIONAL) moves?: number;
  @Is('integer', OPTIONAL) merges?: number;
  @Is('integer', OPTIONAL) level?: number;
  @Is('integer', OPTIONAL) bestTile?: number;
  @Is('integer', OPTIONAL) ticks?: number;
  @Is('integer', OPTIONAL) height?: number;
  @Is('integer', OPTIONAL) stage?: number;
}

export class FinishedRun<Own = unknown, OwnResult = RunResult> {
  @Is('string', UUID) runId!: string;
  @Is('string') game!: string;
  @Is('string', MODE) mode?: string;
  @Is('string', PLAYER) playerId!: string | null;
  @Is('string', 'Present for an entry in a competition, as is `round`.', OPTIONAL)
  competition?: string;
  @Is('integer', OPTIONAL) round?: number;
  @Is('string', { enum: ['verified'] }) status!: 'verified';
  @Is('integer', 'The score of the server’s own replay.') verifiedScore!: number;
  @Is('boolean', DESYNC, OPTIONAL) desync?: true;
  @Is('integer', RANK, NULLABLE) rank!: number | null;
  @Is('integer', PLAYER_RANK, NULLABLE) playerRank!: number | null;
  @Is('boolean', 'This run is its player’s best.') personalBest!: boolean;
  @Is('boolean', 'This run holds a podium place.') wonPodium!: boolean;
  @Is(Entry) entry!: Entry & Own;
  @Is(Row, `The all-time top ${LIMITS.topRows}. ${UNLESS_MINIMAL}`, LIST, OPTIONAL) scores!: (Row &
    Own)[];
  @Is(Row, `The three best players’ best runs. ${UNLESS_MINIMAL}`, LIST, OPTIONAL) podium!: (Row &
    Own)[];
  @Is(RunResult) result!: OwnResult;
  @Is('string', FLAGS, LIST) flags!: string[];
  @Is('string', PACE) pace!: Pace;
  @Is('string', PACE_REASON) paceReason?: PaceReason;
}

export class AcceptedRun {
  @Is('string', UUID) runId!: string;
  @Is('string', { enum: ['pending'] }) status!: 'pending';
}

/**
 * A banned player's run has no name and null ranks. Programs rely on `seed` being a number, so its
 * type stays so, though an entry in an open round goes without it to all but its owner.
 */
export class Run<OwnResult = RunResult> extends TicketFields {
  @Is('string', { enum: RUN_STATUSES }) status!: RunStatus;
  @Is('string', 'With `rejected`: why the game found the play illegal.', OPTIONAL)
  rejection?: string;
  @Is('string', 'This field and those after it come with `verified`.', OPTIONAL) name?: string;
  @Is('string', 'When the run was submitted.', TIME, OPTIONAL) createdAt?: string;
  @Is('integer', OPTIONAL) verifiedScore?: number;
  @Is('boolean', DESYNC, OPTIONAL) desync?: true;
  @Is('integer', RANK, OPTIONAL, NULLABLE) rank?: number | null;
  @Is('integer', PLAYER_RANK, OPTIONAL, NULLABLE) playerRank?: number | null;
  @Is(RunResult, OPTIONAL) result?: OwnResult;
  @Is('string', FLAGS, LIST, OPTIONAL) flags?: string[];
  @Is('string', COPIED_FROM) copiedFrom?: string;
  @Is('string', PACE, OPTIONAL) pace?: Pace;
  @Is('string', PACE_REASON) paceReason?: PaceReason;
}

Is(
  'integer',
  'Until its round closes, only an entry’s owner gets this.',
  { format: 'int64' },
  OPTIONAL,
)(Run.prototype, 'seed');

class RecordedPlay {
  @Is('string') game!: string;
  @Is('string', MODE) mode?: string;
  @Is('integer') rulesVersion!: number;
  @Is('integer', { format: 'int64' }) seed!: number;
  @Is('string', 'The inputs, in the game’s compact form.') log!: string;
  @Is('integer') durationMs!: number;
  @ApiProperty({ ...PARAMS, description: 'The data of a published mode.' }) modeData?: unknown;
  @ApiProperty(PARAMS) params?: unknown;
}

export class Replay extends RecordedPlay {
  @Is('integer') verifiedScore!: number;
}

/** A replay as moderators get it, of any run that was submitted. */
export class AdminReplay extends RecordedPlay {
  @Is('integer', 'Null for a pending, failed or rejected run.', NULLABLE)
  verifiedScore!: number | null;
}
