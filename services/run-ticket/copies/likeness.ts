/**
 * Whether one log is another with little changed. It knows no game: it asks how much of a log is
 * left to say once the other is known, which deflate measures. That also answers for short or
 * forced logs, as those have little to say in the first place.
 */
import { deflateRawSync } from 'node:zlib';
import { LOG_LIMITS } from '#contracts';

/** A log that deflates to less than this is one that honest players could share. */
const LEAST_BYTES = 48;
/** Unrelated logs of one bot keep over 0.6 of their size, and one with a few changes under 0.3. */
const MOST_LEFT = 0.45;
/** A sketch samples stretches of about this many characters. */
const STRETCH = 12;
const SKETCH_HASHES = 32;
/** Only the leaders whose sketches share this much, and only the nearest few, are deflated. */
const LEAST_SHARED = 0.25;
const NEAREST = 2;
const MOST_LENGTH_RATIO = 1.5;

export interface Specimen {
  length: number;
  start: Buffer;
  /** The lowest hashes of its stretches, in order. Like logs have most of them in common. */
  sketch: Int32Array;
}

export function specimenOf(log: string): Specimen {
  const start = Buffer.from(log.slice(0, LOG_LIMITS.comparedChars));
  const sketch = new Int32Array(SKETCH_HASHES).fill(2 ** 31 - 1);
  // Each character is shifted out of the rolling hash after STRETCH steps, or one less.
  const shift = Math.ceil(32 / STRETCH);
  for (let at = 0, rolling = 0; at < start.length; at++) {
    rolling = ((rolling << shift) + Math.imul(start[at], 0x9e3779b1)) | 0;
    const hash = Math.imul(rolling ^ (rolling >>> 15), 0x85ebca6b);
    if (hash >= sketch[SKETCH_HASHES - 1] || sketch.includes(hash)) continue;
    const place = sketch.findIndex((other) => other > hash);
    sketch.copyWithin(place + 1, place)[place] = hash;
  }
  return { length: log.length, start, sketch };
}

/** The candidate that `copy` was made from, if any. Of equally near ones, it is the first. */
export function findSource<T extends { specimen: Specimen }>(
  copy: Specimen,
  candidates: T[],
): T | undefined {
  const nearest = candidates
    .map((candidate) => ({ candidate, shared: shared(copy, candidate.specimen) }))
    .filter((each) => each.shared >= LEAST_SHARED)
    .sort((a, b) => b.shared - a.shared)
    .slice(0, NEAREST);
  if (nearest.length === 0) return undefined;

  const alone = deflateRawSync(copy.start).length;
  if (alone < LEAST_BYTES) return undefined;
  const leftAfter = ({ start }: Specimen): number =>
    deflateRawSync(copy.start, { dictionary: start }).length / alone;
  return nearest.find(({ candidate }) => leftAfter(candidate.specimen) <= MOST_LEFT)?.candidate;
}

function shared(a: Specimen, b: Specimen): number {
  if (Math.max(a.length, b.length) > MOST_LENGTH_RATIO * Math.min(a.length, b.length)) return 0;
  let common = 0;
  for (let i = 0, j = 0; i < SKETCH_HASHES && j < SKETCH_HASHES;) {
    const order = a.sketch[i] - b.sketch[j];
    if (order === 0) common++;
    if (order <= 0) i++;
    if (order >= 0) j++;
  }
  return common / SKETCH_HASHES;
}
