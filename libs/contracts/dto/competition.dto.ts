import { IsString } from 'class-validator';
import { LOG_LIMITS } from '../limits';
import { IsCode, Optional, PageSize } from './fields';
import { Is, LIST, MODE, NEXT_CURSOR, NULLABLE, OPTIONAL, TIME, UUID } from './output';

const STATUSES = ['upcoming', 'open', 'closed', 'provisional', 'final', 'cancelled'] as const;
export type CompetitionStatus = (typeof STATUSES)[number];

export class Winner {
  @Is('string', UUID) runId!: string;
  @Is('integer') score!: number;
}

export class BoardCount {
  @Is('integer') total!: number;
  @Is('string') digest!: string;
}

/** A round's final standings, or an amendment of them. */
export class DeclaredStandings {
  @Is('string', TIME) at!: string;
  @Is('integer', 'Players on the board.') total!: number;
  @Is('string', 'The hex SHA-256 of one line `<run id> <score>\\n` for every row, best first.')
  digest!: string;
  @Is(Winner, 'The first rows.', LIST) top!: Winner[];
  @Is(BoardCount, 'As first declared, if erasures have since taken rows below `top`.', OPTIONAL)
  beforeErasures?: BoardCount;
}

/** A competition, with one of its rounds. */
export class Competition {
  @Is('string') slug!: string;
  @Is('string') name!: string;
  @Is('string') game!: string;
  @Is('string', 'Rounds take these in rotation.', LIST, OPTIONAL) modes?: readonly string[];
  @Is('string', { enum: ['day', 'week'] }, OPTIONAL) repeat?: 'day' | 'week';
  @Is('string') timeZone!: string;
  @Is('string', 'Whether everyone gets the same seed.', { enum: ['shared', 'per-run'] })
  seed!: 'shared' | 'per-run';
  @Is('integer', 'For each player and round. Null for no limit.', NULLABLE) attempts!:
    number | null;
  @Is('integer', NULLABLE) attemptTtlMs!: number | null;
  @Is('boolean', 'False admits only a studio’s accounts.') guests!: boolean;
  @Is('string', { enum: ['auto', 'manual'] }) finalize!: 'auto' | 'manual';
  @Is('string', 'Present if only live runs count.', { enum: ['live'] }, OPTIONAL) pace?: 'live';
  @Is('boolean', 'It is one of the arcade’s own daily challenges.') daily!: boolean;

  @Is('integer', 'The first rounds that wait for an admin, if any do.', LIST, OPTIONAL)
  heldRounds?: number[];
  @Is('integer', 'From 1. This field and those after it are the round’s.') round!: number;
  @Is('string', { enum: STATUSES }) status!: CompetitionStatus;
  @Is('string', TIME) opensAt!: string;
  @Is('string', TIME) closesAt!: string;
  @Is('string', MODE) mode?: string;
  @Is('integer', 'Null until the round opens.', NULLABLE) rulesVersion!: number | null;
  @Is('integer', 'For a signed-in caller, where attempts are limited.', OPTIONAL)
  attemptsLeft?: number;
  @Is('string', 'With a shared seed: the hex SHA-256 of `<revealedSeed>:<salt>`.', OPTIONAL)
  seedCommitment?: string;
  @Is('integer', 'The shared seed, after the close.', { format: 'int64' }, OPTIONAL)
  revealedSeed?: number;
  @Is('string', '256 bits in hex, after the close.', OPTIONAL) salt?: string;
  @Is(DeclaredStandings, 'The final standings, then each amendment. The last holds.', LIST)
  standings!: DeclaredStandings[];
}

const PAGE = LOG_LIMITS.listedCompetitions;

export class CompetitionQuery {
  @Optional('Only this game’s.') @IsString() game?: string;
  @PageSize('Competitions on the page.', PAGE, PAGE) limit?: number;
  @Optional('The last page’s `nextCursor`.') @IsCode() cursor?: string;
}

export class CompetitionList {
  @Is('string', 'The server’s time, for a countdown.', TIME) now!: string;
  @Is(Competition, 'Open ones first. Each has its open round, or else its next or its last.', LIST)
  competitions!: Competition[];
  @Is('string', NEXT_CURSOR) nextCursor!: string | null;
}
