import type { Engines, TimedFinding } from '#catalogue';
import type { EngineInput } from '#contracts';
import { readSettings, type Settings } from '../../../libs/runtime/settings';
import { SettingError } from '../../../libs/runtime/setting-values';
import { Failure } from '../failure';

function gameSettings(): Pick<Settings, 'gameModules' | 'replayTimeLimitMs'> {
  const { GAME_MODULES, REPLAY_TIME_LIMIT_MS } = process.env;
  return readSettings({ GAME_MODULES, REPLAY_TIME_LIMIT_MS });
}

export const gameEntries = (): string[] => gameSettings().gameModules;

export const replayTimeLimitMs = (): number => gameSettings().replayTimeLimitMs;

/** Lends out a verifier's engines, for the entries given as arguments or else for `GAME_MODULES`. */
export async function withEngines<T>(
  given: readonly string[],
  work: (engines: Engines) => Promise<T>,
): Promise<T> {
  const { openEngines } = await import('../../../libs/catalogue/index.js');
  const entries = given.length > 0 ? given : gameEntries();
  const engines = await openEngines(entries, { timeLimitMs: replayTimeLimitMs() }).catch(
    (error: unknown) => {
      if (given.length === 0 || !(error instanceof SettingError)) throw error;
      throw new Failure('bad_input', error.message.replace(/^GAME_MODULES: /, ''));
    },
  );
  return work(engines).finally(() => engines.close());
}

/** Replays one run. A run that fails gets a finding; only an engine that cannot start throws. */
export async function timedReplay(
  engines: Engines,
  run: Omit<EngineInput, 'ticketAgeMs'>,
): Promise<TimedFinding> {
  // As if the run had been submitted the moment that it ended.
  const input = { ...run, ticketAgeMs: run.durationMs, wantsTimeline: true };
  return engines
    .line(run)
    .replay(input)
    .catch(({ message }: Error) => {
      throw new Failure(
        'bad_input',
        `Rules ${run.rulesVersion} of ${run.game} cannot start: ${message}`,
      );
    });
}
