import type { Play } from '#games';
import { webLocks } from './locks';
import { keysUnder, loadJson, remove, store } from './storage';

/** A key for each run, so that two tabs never overwrite each other's. It also names its lock. */
const RUN_PREFIX = 'replayboard.run.';
/** A bot that never posts would otherwise fill the browser's storage. The worst runs give way. */
const MOST_UNPOSTED_RUNS = 20;

/** What can put a game behind the server's clock. */
export type Delay = 'late start' | 'long pause' | 'slow device';

/** A run that the server has not yet given a verdict on. */
export interface KeptRun {
  runId: string;
  gameName: string;
  play: Play;
  score: number;
  lowerIsBetter?: boolean;
  /** What shows that it was played in real time. */
  receipts?: string[];
  /** What the page saw that may make it an open run. */
  delay?: Delay;
  /** The account that its ticket is bound to, or that it is being posted as. */
  account?: { playerId: string };
  /** Set from the first try at posting. The server may have it by then, so it must not change. */
  name?: string;
}

/** Higher for a better run. */
export function worthOf({ score, lowerIsBetter }: KeptRun): number {
  return lowerIsBetter ? -score : score;
}

/** Where higher is better, no board lists a score of 0. */
export const mayRank = ({ score, lowerIsBetter }: KeptRun): boolean =>
  score !== 0 || !!lowerIsBetter;

export function keep(run: KeptRun): void {
  const others = keptRuns().filter(({ runId, name }) => runId !== run.runId && name === undefined);
  others.slice(MOST_UNPOSTED_RUNS - 1).forEach(forget);
  store(RUN_PREFIX + run.runId, JSON.stringify(run));
}

export function forget({ runId }: { runId: string }): void {
  remove(RUN_PREFIX + runId);
}

export function keptRun(runId: string): KeptRun | undefined {
  return loadJson<KeptRun>(RUN_PREFIX + runId);
}

/** Best first. */
export function keptRuns(): KeptRun[] {
  return keysUnder(RUN_PREFIX)
    .flatMap((key) => loadJson<KeptRun>(key) ?? [])
    .sort((a, b) => worthOf(b) - worthOf(a));
}

export function keptIds(): string[] {
  return keysUnder(RUN_PREFIX).map((key) => key.slice(RUN_PREFIX.length));
}

const reservedHere = new Map<string, Promise<void>>();

/** Keeps a run out of every tab's tray, until the returned function is called or this tab dies. */
export function reserve(runId: string): () => void {
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  reservedHere.set(runId, released);
  void released.then(() => reservedHere.delete(runId));
  void webLocks().then((locks) => locks?.request(RUN_PREFIX + runId, () => released));
  return release;
}

/** Waits until no tab is playing this run or showing it on its game-over screen. */
export async function unreserved(runId: string): Promise<void> {
  await reservedHere.get(runId);
  await (await webLocks())?.request(RUN_PREFIX + runId, { mode: 'shared' }, () => undefined);
}
