import { GAME_LIMITS, type Finding } from '#contracts';
import { isRecord, quote, type Outcome } from '#games';
import { demand, isTextList, isWhole } from '../check-game';
import { faultInFieldNames } from '../field-names';

const { MAX_SAFE_INTEGER } = Number;

/** Bounded, and without the NUL or half surrogate pair that Postgres would refuse. */
function storable(text: string, length: number): string {
  return text
    .slice(0, length)
    .replace(/[^\P{Cc}\n]/gu, ' ')
    .toWellFormed();
}

export function rejection(reason: unknown): Finding {
  const text = typeof reason === 'string' ? reason : JSON.stringify(reason);
  return { rejected: storable(text || 'The play is illegal.', GAME_LIMITS.reasonLength) };
}

export function failure(error: string, stack?: string): Finding {
  return {
    error: storable(error, GAME_LIMITS.reasonLength),
    ...(stack && { stack: storable(stack, GAME_LIMITS.stackLength) }),
  };
}

/**
 * Checks what an engine gave, and fills in what it left out. The log is for ever, and an outcome
 * that no board can store would stop them all.
 */
export function checkedFinding(given: unknown, flags: unknown, playedMs: number): Finding {
  try {
    return { outcome: checkedOutcome(given, playedMs), flags: checkedFlags(flags) };
  } catch (error) {
    return failure(`the engine's outcome is not valid: ${(error as Error).message}`);
  }
}

function checkedOutcome(given: unknown, playedMs: number): Outcome {
  demand(isRecord(given), 'it must be an object with a score');
  // Programs in many languages print an unset member as null.
  const listed = given.listed ?? true;
  demand(typeof listed === 'boolean', 'listed must be true or false');
  demand(
    !Number.isFinite(given.score) || Number.isInteger(given.score),
    `score must be a safe integer, not ${given.score}. Count in a smaller unit, and set the game's scoreFormat to print the fraction`,
  );
  return {
    score: integer('score', given.score),
    tieBreak: integer('tieBreak', given.tieBreak ?? 0),
    durationMs: integer('durationMs', given.durationMs ?? playedMs, 0),
    result: fields('result', given.result ?? {}),
    row: fields('row', given.row ?? {}),
    ...(!listed && { listed }),
  };
}

function integer(name: string, value: unknown, min = -MAX_SAFE_INTEGER): number {
  // Adding 0 turns -0 into 0.
  if (isWhole(value, min, MAX_SAFE_INTEGER)) return value + 0;
  const shown = typeof value === 'string' ? quote(value) : String(value);
  throw new Error(`${name} must be a safe integer${min === 0 ? ', 0 or more' : ''}, not ${shown}`);
}

function fields(part: 'row' | 'result', given: unknown): Record<string, number> {
  demand(isRecord(given), `${part} must be an object of integers`);
  const names = Object.keys(given);
  const fault = faultInFieldNames(part, names);
  if (fault) throw new Error(fault);
  return Object.fromEntries(names.map((name) => [name, integer(`${part}.${name}`, given[name])]));
}

function checkedFlags(flags: unknown): string[] {
  const { flags: most, flagLength } = GAME_LIMITS;
  const fit = (flag: string): boolean => flag !== '' && flag === storable(flag, flagLength);
  if (isTextList(flags) && flags.length <= most && flags.every(fit)) return [...new Set(flags)];
  throw new Error(`flags must be at most ${most} texts of 1 to ${flagLength} characters`);
}
