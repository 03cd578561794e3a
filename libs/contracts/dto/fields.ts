/** Fields that many queries and bodies share. The OpenAPI document takes their types from the validators. */
import { applyDecorators } from '@nestjs/common';
import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import {
  IsInt,
  isISO31661Alpha2,
  IsOptional,
  IsString,
  Matches,
  Max,
  MaxLength,
  Min,
  ValidateBy,
  ValidateIf,
} from 'class-validator';
import { GAME_LIMITS, LIMITS, SUM_LIMITS } from '../limits';
import { FromText, isTime, ToInt, ToIntAtMost, ToLowerCase, ToText } from './conversions';

interface Docs {
  default?: unknown;
  example?: unknown;
  pattern?: string;
  format?: string;
  maxLength?: number;
  /** Null is a value of its own. Otherwise it counts as absent. */
  nullable?: boolean;
}

export function Required(description: string, docs?: Docs): PropertyDecorator {
  return ApiProperty({ description, ...docs });
}

export function Optional(description: string, docs?: Docs): PropertyDecorator {
  return applyDecorators(
    ApiPropertyOptional({ description, ...docs }),
    docs?.nullable ? IsOptional() : ValidateIf((_, value) => value !== undefined),
  );
}

/** The option of a validator that says "<field> must be <rule>". */
export const mustBe = (rule: string): { message: string } => ({
  message: `$property must be ${rule}`,
});

export const TEXT_OR_NUMBER = mustBe('text, or a number that is short enough to be exact');

export function IsIntBetween(least: number, most: number): PropertyDecorator {
  return applyDecorators(ToInt, IsInt(), Min(least), Max(most));
}

export const IsRulesVersion = (): PropertyDecorator => IsIntBetween(1, GAME_LIMITS.rulesVersion);
export const IsRound = (): PropertyDecorator => IsIntBetween(1, LIMITS.round);
export const IsPosition = (): PropertyDecorator => IsIntBetween(0, Number.MAX_SAFE_INTEGER);

export function PageSize(
  what: string,
  usual: number,
  most: number = LIMITS.pageRows,
): PropertyDecorator {
  return applyDecorators(
    Optional(`${what} More than ${most} means ${most}.`, { default: usual }),
    ToIntAtMost(most),
    IsInt(),
    Min(1),
  );
}

/** An identifier, such as a cursor, that another service makes sense of. */
export function IsCode(maxLength = 256, each = false): PropertyDecorator {
  const printable = Matches(/^[!-~]+$/, { each, ...mustBe('printable ASCII, without spaces') });
  return applyDecorators(IsString({ each }), MaxLength(maxLength, { each }), printable);
}

export function IsPlayerId({ each = false } = {}): PropertyDecorator {
  return applyDecorators(ToLowerCase, IsCode(64, each));
}

/** 255 is OpenID Connect's limit on `sub`. */
export const SUBJECT = /^[^\p{Cc}\p{Cs}]{1,255}$/u;
export const SUBJECT_RULE = 'text of 1 to 255 characters, none of them a control character';

export function IsSubject({ each = false } = {}): PropertyDecorator {
  const plain = Matches(SUBJECT, { each, ...mustBe(SUBJECT_RULE) });
  return applyDecorators(ToText, IsString({ each }), MaxLength(255, { each }), plain);
}

const TEAM = new RegExp(`^[^\\p{Cc}\\p{Cs}]{1,${SUM_LIMITS.teamLength}}$`, 'u');

export const isTeam = (value: unknown): value is string =>
  typeof value === 'string' && TEAM.test(value);

export function IsTeam(): PropertyDecorator {
  const rule = `text of 1 to ${SUM_LIMITS.teamLength} characters, none of them a control character`;
  return applyDecorators(ToText, IsString(), Matches(TEAM, mustBe(rule)));
}

const TWO_LETTERS = /^[A-Za-z]{2}$/;

/** Kosovo has no code in ISO 3166, and everyone uses XK. */
export const isCountry = (value: unknown): value is string =>
  typeof value === 'string' &&
  TWO_LETTERS.test(value) &&
  (isISO31661Alpha2(value) || /xk/i.test(value));

export function IsCountry(): PropertyDecorator {
  return applyDecorators(
    ApiPropertyOptional({ pattern: TWO_LETTERS.source }),
    FromText((text) => (isCountry(text) ? text.toUpperCase() : text)),
    ValidateBy(
      { name: 'isCountry', validator: { validate: isCountry } },
      mustBe('a two-letter ISO 3166 code, such as SE'),
    ),
  );
}

/** `IsISO8601` alone would also take weeks and ordinal days, which `Date` cannot read. */
export function IsTime(): PropertyDecorator {
  const rule = mustBe('an ISO 8601 date or time, such as 2026-12-25 or 2026-12-25T18:00:00Z');
  return ValidateBy({ name: 'isTime', validator: { validate: isTime } }, rule);
}
