import { ArrayMaxSize, IsArray, IsBoolean, IsIn, IsString, Length, Matches } from 'class-validator';
import { LIMITS } from '../limits';
import { ToBoolean, ToStorableText, ToText, ToUtcOrLocal } from './conversions';
import { IsIntBetween, IsRound, IsTime, mustBe, Optional, Required } from './fields';
import { Signed } from './moderation.dto';

export const SLUG = /^[a-z0-9][a-z0-9_-]{0,63}$/;
export const SLUG_RULE =
  '1 to 64 lower-case letters, digits, - and _, starting with a letter or a digit';

const SEEDS = ['shared', 'per-run'] as const;
const GAME = 'The game to play.';
const OPENS = 'When the first round opens. A time without an offset is in `timeZone`.';
const CLOSES = 'When it closes.';
const SEED = 'Whether everyone in a round gets the same seed.';

/** The terms that a competition can do without. Null takes away one that has no default. */
class OptionalTerms extends Signed {
  @Optional('What players see. By default the slug.')
  @ToStorableText
  @IsString()
  @Length(1, LIMITS.titleLength)
  name?: string;
  @Optional('Required for a game with modes. Rounds take them in rotation.', { nullable: true })
  @IsArray()
  @ArrayMaxSize(LIMITS.competitionModes)
  @ToText
  @IsString({ each: true })
  modes?: readonly string[] | null;
  @Optional('Later rounds keep the first one’s wall-clock times.', { nullable: true })
  @IsIn(['day', 'week'])
  repeat?: 'day' | 'week' | null;
  @Optional('An IANA name, and no abbreviation but UTC. By default UTC.', { example: 'UTC' })
  @ToStorableText
  @IsString()
  @Length(1, LIMITS.titleLength)
  timeZone?: string;
  @Optional('For each player and round. With a limit, players must sign in.', { nullable: true })
  @IsIntBetween(1, LIMITS.attempts)
  attempts?: number | null;
  @Optional('How long a ticket lasts, if the round does not close first.', { nullable: true })
  @IsIntBetween(1, LIMITS.attemptTtlMs)
  attemptTtlMs?: number | null;
  @Optional('False admits only a studio’s accounts. By default true.')
  @ToBoolean
  @IsBoolean()
  guests?: boolean;
  @Optional('`manual` holds the standings for an admin. By default `auto`.')
  @IsIn(['auto', 'manual'])
  finalize?: 'auto' | 'manual';
  @Optional('Only live runs count. The game must be `live`.', { nullable: true })
  @IsIn(['live'])
  pace?: 'live' | null;
}

export class NewCompetition extends OptionalTerms {
  @Required('Its name in URLs.', { example: 'new-year-cup', pattern: SLUG.source })
  @ToText
  @Matches(SLUG, mustBe(SLUG_RULE))
  slug!: string;
  @Required(GAME, { example: 'surge' }) @IsString() game!: string;
  @Required(OPENS, { example: '2027-01-01T18:00:00Z' }) @ToUtcOrLocal @IsTime() opensAt!: string;
  @Required(CLOSES, { example: '2027-01-01T20:00:00Z' }) @ToUtcOrLocal @IsTime() closesAt!: string;
  @Required(SEED, { example: 'per-run' }) @IsIn(SEEDS) seed!: (typeof SEEDS)[number];
}

/** A term that is left out stays as it is. */
export class CompetitionChange extends OptionalTerms {
  @Optional(GAME, { example: 'surge' }) @IsString() game?: string;
  @Optional(OPENS, { example: '2027-01-01T18:00:00Z' }) @ToUtcOrLocal @IsTime() opensAt?: string;
  @Optional(CLOSES, { example: '2027-01-01T20:00:00Z' }) @ToUtcOrLocal @IsTime() closesAt?: string;
  @Optional(SEED, { example: 'per-run' }) @IsIn(SEEDS) seed?: (typeof SEEDS)[number];
}

export class Finalization extends Signed {
  @Optional('By default the earliest that has closed and is not final.') @IsRound() round?: number;
}

export class RoundQuery {
  @Optional('By default the open one, or else the next or the last.') @IsRound() round?: number;
}
