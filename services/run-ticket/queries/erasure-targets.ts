/** Which streams each kind of erasure reads, and so which runs it takes. */
import { randomUUID } from 'node:crypto';
import { ERASURE_LIMITS, runIdOf } from '#contracts';
import { streamsOfErasure, type Erase, type ErasureState, type KeyedHash } from '#domain';
import type { Handling } from '#event-store';
import type { PlayerRuns } from './player-runs';

export type Target = Pick<Handling<ErasureState, Erase>, 'streams' | 'find' | 'command'>;

/** `runId` is one of the player's runs, and by default their first. */
export async function wholePlayer(
  runs: PlayerRuns,
  erase: { player: string; reason: string; hash: KeyedHash; runId?: string },
): Promise<Target> {
  const find = async (most: number = ERASURE_LIMITS.wholeRuns): Promise<string[]> =>
    (await runs.oldest(erase.player, most)).map(({ stream }) => stream);
  const runId = erase.runId ?? (await find(1)).map(runIdOf)[0];
  return targetOf({ ...erase, runId }, find);
}

export function runsAlone(streams: string[], reason: string): Target {
  return targetOf({ stream: `erasure:${randomUUID()}`, reason }, async () => streams);
}

/** It leaves the player's very first run, by which the erasure of the whole is known. */
export async function partOfPlayer(runs: PlayerRuns, player: string): Promise<Target> {
  const [leaves] = (await runs.oldest(player, 1)).map(({ stream }) => runIdOf(stream));
  const part = { stream: `erasure:${randomUUID()}`, reason: '', isPart: true, leaves };
  return targetOf(part, async () =>
    (await runs.oldest(player, ERASURE_LIMITS.partRuns + 1)).slice(1).map(({ stream }) => stream),
  );
}

function targetOf(erase: Erase, find: () => Promise<string[]>): Target {
  return { streams: (state) => streamsOfErasure(state, erase), find, command: () => erase };
}
