import type { BuiltInGame, Outcome, Parsed, Rules } from '../game';
import { isRecord, reject } from '../input';
import { bots } from './bots';
import { RULES_VERSION } from './constants';
import { guide } from './guide';
import { rules } from './rules';
import { splitToken } from './token';

const VERSIONS: Record<number, Rules<Outcome>> = { [RULES_VERSION]: rules };

function rulesVersionOf(carrier: { stateToken?: string; state?: unknown }): Parsed<number> {
  let { state } = carrier;
  if (typeof carrier.stateToken === 'string') {
    const split = splitToken(carrier.stateToken);
    if (!split.ok) return split;
    state = { rulesVersion: Number(split.value[0]) };
  }
  const version = isRecord(state) ? state.rulesVersion : undefined;
  if (typeof version === 'number' && version in VERSIONS) return { ok: true, value: version };
  const known = Object.keys(VERSIONS).join(' or ');
  return reject('invalid_state', `The state must be an object whose rulesVersion is ${known}.`);
}

export const game: BuiltInGame = {
  slug: 'tidehook',
  name: 'Tidehook',
  genre: 'arcade',
  description: 'Swing from hook to hook up an endless sea shaft at night, with one button.',
  goal: 'Climb as high as you can before the water catches you, and chain clean releases.',
  guide,
  // Players over the step API may think for as long as they like.
  ticketTtlMs: 7 * 24 * 60 * 60 * 1000,
  rulesVersion: RULES_VERSION,
  rules: VERSIONS,
  rowFields: ['height', 'stage', 'ticks'],
  bots,
  rulesVersionOf,
};
