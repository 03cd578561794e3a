import type { Parsed } from '../game';
import { reject } from '../input';
import { MAX_SPENT_SNAGS, MAX_TOKEN_LENGTH } from './constants';
import type { Snapshot } from './state';

// A token is its fields joined by `_`, then a checksum. Numbers are printed in full, which gives
// back the same double in every engine. The checksum catches slips in copying and is no signature:
// step play reaches no board, so a forged token gains nothing.

const PREFIX = 'th';
/** In capitals, which no number uses. */
const ABSENT = 'N';
const STATUSES = ['waiting', 'attached', 'flying', 'over'];
const END_REASONS = [null, 'water', 'endRun'];

/** FNV-1a. */
function checksum(text: string): string {
  let hash = 0x811c9dc5 | 0;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  }
  return (hash >>> 0).toString(36);
}

export function encodeToken(snapshot: Snapshot): string {
  const { body, scoring, tether, spentSnags } = snapshot;
  const gaps = spentSnags.map((id, index) => (id - (spentSnags[index - 1] ?? 0)).toString(36));
  const text = [
    PREFIX + snapshot.rulesVersion,
    snapshot.seed,
    STATUSES.indexOf(snapshot.status),
    END_REASONS.indexOf(snapshot.endReason),
    snapshot.tick,
    ...[body.x, body.y, body.vx, body.vy],
    snapshot.swingDirection,
    snapshot.bestHeight,
    snapshot.waterY,
    snapshot.chain,
    ...[scoring.cleanReleases, scoring.skips, scoring.skims],
    ...[tether?.anchorId, tether?.ropeLength, tether?.kelpTicksLeft],
    snapshot.lastLeftId,
    snapshot.cooldownTicks,
    gaps.join('.'),
  ]
    // A mark for what is absent, since a row of separators is easy to miscount when copying.
    .map((field) => String(field ?? '') || ABSENT)
    .join('_');
  return `${text}_${checksum(text)}`;
}

/** The fields of a token that has come through whole, as text. The first is its rules version. */
export function splitToken(token: string): Parsed<string[]> {
  const whole = token.trim();
  if (whole.length > MAX_TOKEN_LENGTH) {
    return reject('invalid_state', `stateToken is over ${MAX_TOKEN_LENGTH} characters long.`);
  }
  const cut = whole.lastIndexOf('_');
  const text = whole.slice(0, cut);
  if (!whole.startsWith(PREFIX) || whole.slice(cut + 1) !== checksum(text)) {
    const reason = 'stateToken is garbled or cut short. Send the last one exactly as it came.';
    return reject('invalid_state', reason);
  }
  return { ok: true, value: text.slice(PREFIX.length).split('_') };
}

/** The values in a token, which are still to be checked. */
export function decodeToken(token: string): Parsed<Record<keyof Snapshot, unknown>> {
  const split = splitToken(token);
  if (!split.ok) return split;
  const fields = split.value;
  let position = 0;
  const next = () => (fields[position++] === ABSENT ? null : Number(fields[position - 1]));
  const nextTether = () => {
    const tether = { anchorId: next(), ropeLength: next(), kelpTicksLeft: next() };
    return tether.anchorId === null ? null : tether;
  };
  const nextIds = () => {
    const gaps = fields[position++] ?? '';
    let id = 0;
    return gaps === ABSENT
      ? []
      : gaps.split('.', MAX_SPENT_SNAGS + 1).map((gap) => (id += parseInt(gap, 36)));
  };
  const value = {
    rulesVersion: next(),
    seed: next(),
    status: STATUSES[next() ?? -1],
    endReason: END_REASONS[next() ?? -1],
    tick: next(),
    body: { x: next(), y: next(), vx: next(), vy: next() },
    swingDirection: next(),
    bestHeight: next(),
    waterY: next(),
    chain: next(),
    scoring: { cleanReleases: next(), skips: next(), skims: next() },
    tether: nextTether(),
    lastLeftId: next(),
    cooldownTicks: next(),
    spentSnags: nextIds(),
  };
  return { ok: true, value };
}
