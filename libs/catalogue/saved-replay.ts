import type { AdminReplay } from '#contracts';
import {
  findGame,
  isRecord,
  isSeed,
  MAX_SEED,
  quote,
  type Parsed,
  type Play,
  type Rules,
} from '#games';
import type { Catalogue } from './catalogue';

export type SavedReplay = AdminReplay & Pick<Play, 'modeData' | 'params'>;

/** Reads a stored play as a finish. A game with a clock of its own may take no `durationMs`. */
export function parseStored(
  rules: Rules,
  { log, durationMs }: Record<'log' | 'durationMs', unknown>,
): Parsed<Play> {
  const whole = rules.parse({ log, durationMs });
  if (whole.ok || whole.code !== 'invalid_request') return whole;
  const bare = rules.parse({ log });
  return bare.ok && bare.value.durationMs === durationMs ? bare : whole;
}

/** The replay that a file holds, or why it is none. */
export function checkedReplay(given: unknown, catalogue: Catalogue): SavedReplay | string {
  if (!isRecord(given)) return 'a replay is one JSON object';
  const { game: slug, rulesVersion, seed, log, durationMs, verifiedScore } = given;
  const game = typeof slug === 'string' ? catalogue.find(slug) : undefined;
  if (!game) {
    const slugs = catalogue.games.map((each) => quote(each.slug)).join(' or ');
    return `game must be ${slugs}; for another, give its module or manifest`;
  }
  if (typeof rulesVersion !== 'number') return 'rulesVersion must be a number';
  const rules = catalogue.rules(game.slug, rulesVersion);
  if (!rules) return `this replayboard does not have rules version ${rulesVersion} of ${game.slug}`;
  if (!isSeed(seed)) return `seed must be a whole number from 0 to ${MAX_SEED}`;
  if (typeof verifiedScore !== 'number' && verifiedScore !== null)
    return 'verifiedScore must be a number or null';
  if (typeof log !== 'string') return 'log must be a string';
  // A mode that the game has since dropped is still the mode of its old runs.
  const mode = given.mode ?? undefined;
  if (mode !== undefined && typeof mode !== 'string') return 'mode must be a string';
  if (mode === undefined && game.modes?.length)
    return `mode must be one of the modes of ${game.slug}`;

  const { modeData, params } = given;
  const facts = { game: game.slug, mode, modeData, params, rulesVersion, seed };
  const parsed = parseStored(rules, { log, durationMs });
  if (parsed.ok) return { ...facts, ...parsed.value, verifiedScore };
  // A studio's finish may have other fields than the play that is stored for it.
  const hasOwnFields = parsed.code === 'invalid_request' && !findGame(game.slug);
  if (!hasOwnFields || !Number.isSafeInteger(durationMs)) return parsed.reason;
  return { ...facts, log, durationMs: durationMs as number, verifiedScore };
}
