import type { Play } from '#games';

const NAME_KEY = 'replayboard.name';
/** A key for each run, so that two tabs never overwrite each other's. */
const RUN_PREFIX = 'replayboard.run.';

/** A finished run that the server has not yet given a verdict on. */
export interface KeptRun {
  runId: string;
  gameName: string;
  play: Play;
  score: number;
  /** Set from the first try at posting. The server may have it by then, so it must not change. */
  name?: string;
}

export function keep(run: KeptRun): void {
  stored(() => localStorage.setItem(RUN_PREFIX + run.runId, JSON.stringify(run)));
}

export function forget(run: KeptRun): void {
  stored(() => localStorage.removeItem(RUN_PREFIX + run.runId));
}

export function keptRuns(): KeptRun[] {
  const keys = stored(() => Object.keys(localStorage)) ?? [];
  return keys
    .filter((key) => key.startsWith(RUN_PREFIX))
    .flatMap((key) => stored(() => JSON.parse(localStorage[key]) as KeptRun) ?? []);
}

export function rememberedName(): string {
  return stored(() => localStorage.getItem(NAME_KEY)) ?? '';
}

export function rememberName(name: string): void {
  stored(() => localStorage.setItem(NAME_KEY, name));
}

/** Storage throws when it is blocked or full. A run then lasts only as long as its page. */
function stored<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
