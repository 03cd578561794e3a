import { LIMITS, RUN_STATUSES } from '#contracts';
import type * as api from '#contracts';
import { EntryDto, RowDto } from '../boards/rows.dto';
import { DEFAULT_GAME, GAME_SLUGS } from '../catalogue';
import { Text } from '../http/input';
import { Is, IsOpen, LIST, NULLABLE, OPTIONAL, TIME, UUID } from '../http/output';

const RANK = 'Among all of the game’s runs. Null for a score of 0, which no board lists.';
const PLAYER_RANK = 'The player among all players. Null if they have no listed run.';
const FLAGS = 'Hints for moderators. They change no score.';

export class OpenRunDto {
  @Text({ description: 'The game to play.', enum: GAME_SLUGS, default: DEFAULT_GAME })
  game?: string;
}

/** For the document only: the ticket's game reads a finish, and its guide says which fields it takes. */
export class FinishDto {
  @Is(
    'string',
    `Tidied and cut to ${LIMITS.nameGraphemes} graphemes. Without one, \`anon\`.`,
    OPTIONAL,
  )
  name?: string;
  @Is('string', 'The inputs, in the game’s compact form.', OPTIONAL) log?: string;
  @IsOpen('Instead of `log`, for a game with a step API: every action, in order.', LIST, OPTIONAL)
  actions?: object[];
  @Is('number', 'How long the run lasted, for a game that is played against the clock.', OPTIONAL)
  durationMs?: number;
}

export class TicketDto implements api.Ticket {
  @Is('string', 'Whoever knows it can use the ticket.', UUID) runId!: string;
  @Is('integer', 'From 0 to 4294967295.', { format: 'int64' }) seed!: number;
  @Is('string') game!: string;
  @Is('integer') rulesVersion!: number;
  @Is('string', TIME) expiresAt!: string;
}

export class RunResultDto implements api.RunResult {
  @Is('integer', 'Actions that the run’s status refused.') ignoredActions!: number;
  @Is('integer', OPTIONAL) moves?: number;
  @Is('integer', OPTIONAL) merges?: number;
  @Is('integer', OPTIONAL) level?: number;
  @Is('integer', OPTIONAL) bestTile?: number;
  @Is('integer', OPTIONAL) ticks?: number;
  @Is('integer', OPTIONAL) height?: number;
  @Is('integer', OPTIONAL) stage?: number;
}

export class FinishedRunDto implements api.FinishedRun {
  @Is('string', UUID) runId!: string;
  @Is('string') game!: string;
  @Is('string', { enum: ['verified'] }) status!: 'verified';
  @Is('integer', 'The score of the server’s own replay.') verifiedScore!: number;
  @Is('integer', RANK, NULLABLE) rank!: number | null;
  @Is('integer', PLAYER_RANK, NULLABLE) playerRank!: number | null;
  @Is('boolean', 'This run is its player’s best.') personalBest!: boolean;
  @Is('boolean', 'This run holds a podium place.') wonPodium!: boolean;
  @Is(EntryDto) entry!: EntryDto;
  @Is(RowDto, `The all-time top ${LIMITS.topRows}.`, LIST) scores!: RowDto[];
  @Is(RowDto, 'The three best players’ best runs.', LIST) podium!: RowDto[];
  @Is(RunResultDto) result!: RunResultDto;
  @Is('string', FLAGS, LIST) flags!: string[];
}

export class AcceptedRunDto implements api.AcceptedRun {
  @Is('string', UUID) runId!: string;
  @Is('string', { enum: ['pending'] }) status!: 'pending';
}

export class RunDto extends TicketDto implements api.Run {
  @Is('string', 'The fields after this come with `verified`.', { enum: RUN_STATUSES })
  status!: api.RunStatus;
  @Is('string', 'Left out for a banned player.', OPTIONAL) name?: string;
  @Is('integer', OPTIONAL) verifiedScore?: number;
  @Is('integer', RANK, OPTIONAL, NULLABLE) rank?: number | null;
  @Is('integer', PLAYER_RANK, OPTIONAL, NULLABLE) playerRank?: number | null;
  @Is(RunResultDto, OPTIONAL) result?: RunResultDto;
  @Is('string', FLAGS, LIST, OPTIONAL) flags?: string[];
}

export class ReplayDto implements api.Replay {
  @Is('string') game!: string;
  @Is('integer') rulesVersion!: number;
  @Is('integer', { format: 'int64' }) seed!: number;
  @Is('string', 'The inputs, in the game’s compact form.') log!: string;
  @Is('integer') durationMs!: number;
  @Is('integer') verifiedScore!: number;
}
