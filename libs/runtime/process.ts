import { RUNTIME_LIMITS } from '#contracts';
import type { Running, Start, Substitutes } from './host';
import { SettingError } from './setting-values';
import { readSettings } from './settings';
import { tuneV8 } from './tune-v8';

/** The exit code for a bad setting or a port in use, which a restart would not mend. */
export const BAD_SETTING_EXIT_CODE = 78;

/** Runs a service as this process: settings from the environment, and a drain on SIGTERM or Ctrl-C. */
export async function runAsProcess(start: Start, substitutes?: Substitutes): Promise<void> {
  tuneV8();
  try {
    const settings = readSettings(process.env);
    let running: Running | undefined = undefined;
    let stopping = false;
    const stop = (): void => {
      if (stopping) return;
      stopping = true;
      if (!running) process.exit(0);
      setTimeout(() => process.exit(1), settings.drainDelayMs + RUNTIME_LIMITS.drainMs);
      void running.stop().then(() => process.exit(0));
    };
    process.on('SIGTERM', stop).on('SIGINT', stop);
    running = await start(settings, substitutes);
  } catch (error) {
    if (!(error instanceof SettingError)) throw error;
    console.error(error.message);
    process.exit(BAD_SETTING_EXIT_CODE);
  }
}
