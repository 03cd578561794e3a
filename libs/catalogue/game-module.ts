import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { isRecord, type Rules } from '#games';
import { decodeText } from '../runtime/decode-text';
import type { LoadedGame } from './catalogue';
import { checkGame, demand, GAME_DEFAULTS } from './check-game';
import { storablePlay } from './storable-play';

/** Imports a CommonJS or ES module that exports `game`. */
export async function importGame(file: string): Promise<LoadedGame> {
  // Node would load it with its letters garbled.
  decodeText(readFileSync(file));
  const exported = await exportsOf(file);
  const given: unknown = exported.game ?? exported.default?.game;
  demand(isRecord(given), 'it does not export `game`');
  const game: Record<string, unknown> = { ...GAME_DEFAULTS, ...given };
  checkGame(game);

  const rules = Object.entries(game.rules).map(([version, each]) => [version, guarded(each)]);
  return { game: { ...game, rules: Object.fromEntries(rules) }, file };
}

/** `require` reads both kinds of module, and unlike `import` it also works inside Jest. */
async function exportsOf(file: string): Promise<{ game?: unknown; default?: { game?: unknown } }> {
  try {
    return createRequire(file)(file);
  } catch (error) {
    const code = (error as NodeJS.ErrnoException | undefined)?.code;
    if (code !== 'ERR_REQUIRE_ASYNC_MODULE' && code !== 'ERR_REQUIRE_ESM') throw error;
    return import(pathToFileURL(file).href);
  }
}

/** The same rules, but what their `parse` accepts is known to be fit for the log. */
function guarded(rules: Rules): Rules {
  return {
    parse(fields) {
      const parsed = rules.parse(fields);
      return parsed.ok ? storablePlay(parsed.value) : parsed;
    },
    replay: (seed, play) => rules.replay(seed, play),
    flags: (play, ticketAgeMs) => rules.flags?.(play, ticketAgeMs) ?? [],
    gameTimeMs: rules.gameTimeMs?.bind(rules),
    timeline: rules.timeline?.bind(rules),
    stepping: rules.stepping,
    unchangedModes: rules.unchangedModes,
    seeds: rules.seeds,
  };
}
