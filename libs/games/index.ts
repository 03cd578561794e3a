export type * from './game';
export { findUnknownField, isRecord, quote, reject, unwrap } from './input';
export { isSeed, MAX_SEED, Random } from './random';
export * from './registry';

/**
 * Surge. Play with a `Recorder` (or a `Session`, to draw it), look ahead on `engine.clone()`,
 * and submit `toPlay()`. `rules.replay` gives the score that the server will.
 */
export * as surge from './surge';

/**
 * Tidehook. Play with a `Recorder`, read it with `observe()`, try moves in `engine.lookAhead()`,
 * and submit `toPlay()`. `rules.replay` gives the score that the server will.
 */
export * as tidehook from './tidehook';
