import { GAME_LIMITS, weekdayOf, zoneFault } from '#contracts';
import { findUnknownField, isRecord, isSeed, MAX_SEED, quote, type Game } from '#games';
import { isMode, MODE_RULE } from './catalogue';
import { faultInFieldNames } from './field-names';

const SLUG = new RegExp(`^[a-z0-9][a-z0-9_-]{0,${GAME_LIMITS.slugLength - 1}}$`);
/** It becomes part of a Content-Security-Policy. */
const WEB_ORIGIN = /^https?:\/\/[\w.-]+(:\d+)?$/;
const UNPRINTABLE = /[\p{Cc}\p{Cs}]/u;

/** A safe integer has 16 digits. */
const MOST_DECIMALS = 15;
const UNIT_LENGTH = 20;
/** The least gap leaves room for one lost checkpoint. */
const LIVE_RANGES = { gapMs: [12_000, 120_000], pauseMs: [0, 600_000] };

/** For the fields that a module or manifest leaves out. */
export const GAME_DEFAULTS = {
  genre: 'game',
  description: '',
  goal: '',
  rowFields: [],
  ticketTtlMs: GAME_LIMITS.defaultTicketTtlMs,
};

export function demand(holds: unknown, otherwise: string): asserts holds {
  if (!holds) throw new Error(otherwise);
}

export function isWhole(value: unknown, min: number, max: number): value is number {
  return Number.isInteger(value) && (value as number) >= min && (value as number) <= max;
}

export function isTextList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((each) => typeof each === 'string');
}

export function refuseUnknownFields(fields: object, known: string[], owner: string): void {
  const unknown = findUnknownField(fields, known);
  if (unknown !== undefined) throw new Error(`${quote(unknown)} is not a field of ${owner}`);
}

/** Throws at the first thing that keeps `game` from being a `Game`, in words for its author. */
export function checkGame(game: Record<string, unknown>): asserts game is typeof game & Game {
  const { slug, name, ticketTtlMs, rowFields, bots = [] } = game;
  demand(
    typeof slug === 'string' && SLUG.test(slug),
    `slug must be 1 to ${GAME_LIMITS.slugLength} lower-case letters, digits, - or _`,
  );
  demand(
    typeof name === 'string' && name.trim() && !UNPRINTABLE.test(name),
    'name must be one line of printable text',
  );
  for (const field of ['genre', 'description', 'goal', 'guide']) {
    demand(typeof (game[field] ?? '') === 'string', `${field} must be a text`);
  }
  demand(isWhole(ticketTtlMs, 1, 10 ** 13), 'ticketTtlMs must be a whole number above 0');
  for (const field of ['lowerIsBetter', 'paramsRequired']) {
    const fits = game[field] === undefined || typeof game[field] === 'boolean';
    demand(fits, `${field} must be true or false`);
  }
  const { replays = 'public' } = game;
  demand(replays === 'public' || replays === 'owner', 'replays must be "public" or "owner"');
  const [leastMs, mostMs] = GAME_LIMITS.timeLimitsMs;
  demand(
    isWhole(game.replayTimeLimitMs ?? leastMs, leastMs, mostMs),
    `replayTimeLimitMs must be a whole number from ${leastMs} to ${mostMs}`,
  );
  const { viewerUrl = 'https://viewer.example' } = game;
  demand(
    typeof viewerUrl === 'string' &&
      URL.canParse(viewerUrl) &&
      WEB_ORIGIN.test(new URL(viewerUrl).origin),
    'viewerUrl must be a whole http or https URL',
  );
  demand(isTextList(rowFields), 'rowFields must be a list of names');
  const fault = faultInFieldNames('row', rowFields);
  if (fault) throw new Error(fault);
  demand(
    Array.isArray(bots) && bots.every((bot) => typeof bot?.play === 'function'),
    'bots must be a list of {name, play}',
  );
  if (game.scoreFormat !== undefined) checkScoreFormat(game.scoreFormat);
  if (game.periods !== undefined) checkPeriods(game.periods);
  if (game.liveLimits !== undefined) checkLiveLimits(game.liveLimits);
  checkModes(game.modes ?? []);
  checkVersions(game);
}

function checkScoreFormat(format: unknown): void {
  if (format === 'time') return;
  demand(isRecord(format), 'scoreFormat must be "time", or such as {"decimals": 2, "unit": "m"}');
  refuseUnknownFields(format, ['decimals', 'unit'], 'scoreFormat');
  const { decimals, unit = '' } = format;
  demand(
    isWhole(decimals, 0, MOST_DECIMALS),
    `scoreFormat.decimals must be a whole number from 0 to ${MOST_DECIMALS}`,
  );
  demand(
    typeof unit === 'string' && unit.length <= UNIT_LENGTH && !UNPRINTABLE.test(unit),
    `scoreFormat.unit must be at most ${UNIT_LENGTH} printable characters`,
  );
}

function checkPeriods(periods: unknown): void {
  demand(isRecord(periods), 'periods must be an object such as {"timeZone": "Europe/London"}');
  refuseUnknownFields(periods, ['timeZone', 'resetHour', 'weekStartsOn'], 'periods');
  const { timeZone, resetHour = 0, weekStartsOn } = periods;
  const fault = zoneFault(typeof timeZone === 'string' ? timeZone : '');
  demand(!fault, `periods.${fault}`);
  demand(isWhole(resetHour, 0, 23), 'periods.resetHour must be a whole number from 0 to 23');
  demand(
    weekdayOf(weekStartsOn as string) >= 0,
    'periods.weekStartsOn must be a day such as "sunday", or from 1 for Monday to 7 for Sunday',
  );
}

function checkLiveLimits(limits: unknown): void {
  demand(isRecord(limits), 'liveLimits must be an object such as {"gapMs": 60000}');
  refuseUnknownFields(limits, Object.keys(LIVE_RANGES), 'liveLimits');
  for (const [field, [least, most]] of Object.entries(LIVE_RANGES)) {
    demand(
      limits[field] === undefined || isWhole(limits[field], least, most),
      `liveLimits.${field} must be a whole number from ${least} to ${most}`,
    );
  }
}

function checkModes(modes: unknown): void {
  demand(isTextList(modes), 'modes must be a list of names');
  demand(modes.length <= GAME_LIMITS.modes, `modes may list at most ${GAME_LIMITS.modes} names`);
  const seen = new Set<string>();
  for (const mode of modes) {
    demand(isMode(mode), `the mode ${quote(mode)} must be ${MODE_RULE}`);
    demand(!seen.has(mode), `the mode ${quote(mode)} is listed twice`);
    seen.add(mode);
  }
}

function checkVersions(game: Record<string, unknown>): void {
  const { rules, rulesVersion, minRulesVersion = rulesVersion } = game;
  demand(isRecord(rules), 'rules must be an object with a member for each rules version');
  demand(
    isWhole(rulesVersion, 1, GAME_LIMITS.rulesVersion),
    'rulesVersion must be a whole number above 0',
  );
  demand(rules[rulesVersion], `rules has no version ${rulesVersion}, which is the rulesVersion`);
  demand(
    isWhole(minRulesVersion, 1, rulesVersion),
    `minRulesVersion must be a whole number from 1 to the rulesVersion, ${rulesVersion}`,
  );

  const modes = new Set(game.modes as string[] | undefined);
  // An object lists whole-number keys in rising order.
  for (const [index, [version, each]] of Object.entries(rules).entries()) {
    demand(
      /^[1-9]\d*$/.test(version) && Number(version) <= GAME_LIMITS.rulesVersion,
      `the key ${quote(version)} of rules must be a whole number above 0`,
    );
    demand(isRecord(each), `rules ${version} must be an object`);
    for (const method of ['parse', 'replay']) {
      demand(typeof each[method] === 'function', `rules ${version} has no ${method} function`);
    }
    for (const method of ['flags', 'gameTimeMs', 'timeline']) {
      const fits = each[method] === undefined || typeof each[method] === 'function';
      demand(fits, `${method} of rules ${version} must be a function`);
    }
    demand(!each.timeline || each.gameTimeMs, `rules ${version} has a timeline but no gameTimeMs`);
    const { unchangedModes = [], seeds = {} } = each;
    demand(
      isRecord(seeds) && Object.values(seeds).every(isSeed),
      `seeds of rules ${version} must give modes whole numbers from 0 to ${MAX_SEED}`,
    );
    demand(isTextList(unchangedModes), `unchangedModes of rules ${version} must list names`);
    demand(
      index > 0 || unchangedModes.length === 0,
      `rules ${version} has unchangedModes, but there is no earlier version`,
    );
    // An older version may name a mode that the game has since dropped, and any may name a published one.
    if (Number(version) < rulesVersion || (game.modes && modes.size === 0)) continue;
    for (const [field, named] of Object.entries({ unchangedModes, seeds: Object.keys(seeds) })) {
      const unknown = named.find((mode) => !modes.has(mode));
      if (unknown)
        throw new Error(`${field} of rules ${version} has ${quote(unknown)}, which is no mode`);
    }
  }
}
