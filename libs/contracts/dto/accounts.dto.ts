import { IsString, Matches } from 'class-validator';
import { LIMITS } from '../limits';
import { DEFAULT_GAME } from '../vocabulary';
import type { LoggedEvent as PublishedEvent } from '../published-events';
import { RecentRun, Row } from './boards.dto';
import { ToText } from './conversions';
import {
  IsCode,
  IsCountry,
  IsRulesVersion,
  mustBe,
  Optional,
  PageSize,
  Required,
  TEXT_OR_NUMBER,
} from './fields';
import { EventEnvelope } from './event.dto';
import { Is, LIST, NEXT_CURSOR, NULLABLE, OPTIONAL, TIME } from './output';

const NAME = `Tidied and cut to ${LIMITS.nameGraphemes} graphemes. No two names that players chose look alike.`;

export class NewToken {
  @Optional(
    'Random text that you make and save first, which becomes the token’s secret part. The same request then gives the same token again.',
  )
  @IsString()
  @Matches(/^[\w-]{32,128}$/, mustBe('32 to 128 random letters, digits, _ or -'))
  secret?: string;
}

export class NewGuest extends NewToken {
  @Required(NAME, { example: 'Mara' }) @ToText @IsString(TEXT_OR_NUMBER) name!: string;
  @Optional('For the boards by country.', { example: 'SE' }) @IsCountry() country?: string;
}

export class GuestToken {
  @Is(
    'string',
    'Send it as `Authorization: Bearer <token>`. Only a repeat with its `secret` shows it again.',
  )
  token!: string;
}

export class Guest extends GuestToken {
  @Is('string') playerId!: string;
  @Is('string') name!: string;
}

export class Me {
  @Is('string') playerId!: string;
  @Is('string') name!: string;
  @Is('string', 'ISO 3166, in capitals.', NULLABLE) country!: string | null;
  @Is('string', 'Present if it is in one.', OPTIONAL) team?: string;
  @Is('string', '`studio` for one who signs in with a JWT.', { enum: ['guest', 'studio'] })
  kind!: 'guest' | 'studio';
  @Is('string', TIME) createdAt!: string;
}

export class ProfileChange {
  @Optional(NAME, { example: 'Mara' }) @ToText @IsString(TEXT_OR_NUMBER) name?: string;
  @Optional('Null clears it.', { nullable: true }) @IsCountry() country?: string | null;
}

export class MyRunsQuery {
  @Optional('Only this game’s runs.') @IsString() game?: string;
  @Optional('Only this mode’s runs.') @IsString() mode?: string;
  @PageSize('Runs on the page.', LIMITS.recentRuns) limit?: number;
  @Optional('The last page’s `nextCursor`.') @IsCode() cursor?: string;
}

export class MyRuns<Own = unknown> {
  @Is(RecentRun, 'Verified runs, newest first.', LIST) runs!: (RecentRun & Own)[];
  @Is('string', NEXT_CURSOR) nextCursor!: string | null;
}

export class BestsQuery {
  @Optional('Whose modes.', { default: DEFAULT_GAME }) @IsString() game?: string;
  @Optional('By default the current one.') @IsRulesVersion() rulesVersion?: number;
}

export class ModeBest<Own = unknown> {
  @Is('string', 'Null for a game without modes.', NULLABLE) mode!: string | null;
  @Is('integer', 'Among players, for all time.') rank!: number;
  @Is('integer') total!: number;
  @Is(Row) best!: Row & Own;
}

export class Bests<Own = unknown> {
  @Is('string') game!: string;
  @Is('integer') rulesVersion!: number;
  @Is(ModeBest, 'One for each mode in which they have a listed run.', LIST)
  bests!: ModeBest<Own>[];
}

/** All that is held about a player. */
export class PlayerExport {
  @Is(Me) player!: Me;
  @Is(EventEnvelope, 'Of the account and its runs, in order, with their logs.', LIST)
  events!: PublishedEvent[];
}
