import { LIMITS } from '../limits';
import { Id, Ids, MODE_NAME, OneOf, Prose, Round, SLUG, Switch, Text, Time, Whole } from './input';
import { Signed } from './moderation.dto';

const SEEDS = ['shared', 'per-run'] as const;
const GAME = { description: 'The game to play.', example: 'surge' };
const OPENS = { description: 'When the first round opens.', example: '2027-01-01T18:00:00Z' };
const CLOSES = { description: 'When it closes.', example: '2027-01-01T20:00:00Z' };
const SEED = { description: 'Whether everyone in a round gets the same seed.', example: 'per-run' };

/** The terms that a competition can do without. Null takes away one that has no default. */
class OptionalTerms extends Signed {
  @Prose(LIMITS.titleLength, { description: 'What players see. By default the slug.' })
  name?: string;
  @Ids(MODE_NAME, LIMITS.competitionModes, {
    description: 'Required for a game with modes. Rounds take them in turn.',
    nullable: true,
  })
  modes?: readonly string[] | null;
  @OneOf(['day', 'week'], {
    description: 'Later rounds keep the first one’s wall-clock times.',
    nullable: true,
  })
  repeat?: 'day' | 'week' | null;
  @Prose(LIMITS.titleLength, { description: 'An IANA name. By default UTC.', example: 'UTC' })
  timeZone?: string;
  @Whole(1, LIMITS.attempts, {
    description: 'For each player and round. With a limit, players must sign in.',
    nullable: true,
  })
  attempts?: number | null;
  @Whole(1, LIMITS.attemptTtlMs, {
    description: 'How long a ticket lasts, if the round does not close first.',
    nullable: true,
  })
  attemptTtlMs?: number | null;
  @Switch({ description: 'False admits only a studio’s accounts. By default true.' })
  guests?: boolean;
  @OneOf(['auto', 'manual'], {
    description: '`manual` holds the standings for an admin. By default `auto`.',
  })
  finalize?: 'auto' | 'manual';
  @OneOf(['live'], { description: 'Only live runs count.', nullable: true }) pace?: 'live' | null;
}

export class NewCompetition extends OptionalTerms {
  @Id(SLUG, { description: 'Its name in URLs.', example: 'new-year-cup', required: true })
  slug!: string;
  @Text({ ...GAME, required: true }) game!: string;
  @Time({ ...OPENS, required: true }) opensAt!: string;
  @Time({ ...CLOSES, required: true }) closesAt!: string;
  @OneOf(SEEDS, { ...SEED, required: true }) seed!: (typeof SEEDS)[number];
}

/** A term that is left out stays as it is. */
export class CompetitionChange extends OptionalTerms {
  @Text(GAME) game?: string;
  @Time(OPENS) opensAt?: string;
  @Time(CLOSES) closesAt?: string;
  @OneOf(SEEDS, SEED) seed?: (typeof SEEDS)[number];
}

export class Finalization extends Signed {
  @Round('By default the earliest that has closed and is not final.') round?: number;
}

export class RoundQuery {
  @Round('By default the open one, or else the next or the last.') round?: number;
}
