import type { AdminReplay } from '#client';
import { surge, tidehook } from '#games';
import { TICK_MS } from '../../shaft/shaft';

/** By game, then rules version: the game time of each input of a log, in ms. */
const READERS: Record<string, Record<number, (log: string) => number[]>> = {
  surge: { 1: (log) => surge.decodeLog(log).map(({ atMs }) => atMs) },
  tidehook: { 1: pressesAndReleases },
};

/** Tidehook logs its button at every tick, but the player acts only when it changes. */
function pressesAndReleases(log: string): number[] {
  const holds = tidehook
    .decodeLog(log)
    .flatMap((action) => (action.type === 'tick' ? action.hold : []));
  return holds.flatMap((hold, tick) => (hold === (holds[tick - 1] ?? false) ? [] : tick * TICK_MS));
}

/** The ms from each input to the next. Undefined for a log that this page cannot read. */
export function gapsBetweenInputs({ game, rulesVersion, log }: AdminReplay): number[] | undefined {
  const times = READERS[game]?.[rulesVersion]?.(log);
  return times?.slice(1).map((atMs, index) => atMs - times[index]);
}
