import { inspect, isDeepStrictEqual } from 'node:util';
import type { AdminReplay } from '#contracts';
import type { Game, Play, Rules } from '#games';
import { needsServer } from '../../../../libs/kit/needs-server';
import { rulesVersionsOf, within, type Check } from './check';
import { garbageLike } from './garbage';

/** `parse` runs in the gateway, where other requests may be waiting behind it. */
export const PARSE_LIMIT_MS = 1000;
const REFUSAL_CODES = ['invalid_request', 'invalid_log', 'invalid_state'];

/** Feeds `parse` garbage. What it accepts would reach `replay`, so that is given back as runs. */
export function checkParse(
  game: Game,
  samples: AdminReplay[],
): { check: Check; accepted: AdminReplay[] } {
  const accepted = new Map<string, AdminReplay>();
  const problems = new Map<string, string>();
  const bodies = garbageLike(samples);
  const first = { game: game.slug, seed: 7, mode: game.modes?.[0] };
  const start = samples.at(0) ?? (needsServer(game) ? undefined : first);

  for (const rulesVersion of rulesVersionsOf(game)) {
    for (const body of bodies) {
      try {
        const play = parseTwice(game.rules[rulesVersion], body);
        if (!play || !start) continue;
        const run = { ...start, rulesVersion, ...play, verifiedScore: null };
        accepted.set(`${rulesVersion} ${play.log}`, run);
      } catch (error) {
        const cause = String(error);
        const shown = inspect(body, { maxStringLength: 40, breakLength: Infinity });
        if (!problems.has(cause))
          problems.set(cause, `Rules ${rulesVersion}, parse(${shown}): ${cause}`);
      }
    }
  }
  const summary = `${bodies.length} odd finishes tried on each rules version`;
  return {
    check: { name: 'parse', summary, problems: [...problems.values()] },
    accepted: [...accepted.values()],
  };
}

function parseTwice(rules: Rules, body: Record<string, unknown>): Play | undefined {
  const parse = () => within(PARSE_LIMIT_MS, () => rules.parse(structuredClone(body)));
  const parsed = parse();
  // Otherwise a finish that is sent again is not recognised as a repeat.
  if (!isDeepStrictEqual(parsed, parse()))
    throw new Error('it gives another result the second time');
  if (parsed.ok) return parsed.value;
  if (REFUSAL_CODES.includes(parsed.code) && typeof parsed.reason === 'string') return undefined;
  throw new Error('a refusal must come from reject(code, reason)');
}
