import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { SettingError } from '../../libs/runtime/setting-values';
import { builtFile } from './built-file';
import type { Env } from './child';

/**
 * Throws the one line that every service would otherwise print for a broken game. The games are
 * tried in a process of their own, so that their code leaves nothing behind in this one.
 */
export async function checkGames(env: Env): Promise<void> {
  if (!env.GAME_MODULES?.trim()) return;
  const args = [builtFile('tools/stack/try-games.js')];
  try {
    await promisify(execFile)(process.execPath, args, { env });
  } catch (error) {
    const { stderr = '' } = error as { stderr?: string };
    const line = stderr.split('\n').findLast((each) => each.startsWith('GAME_MODULES:'));
    throw new SettingError(line ?? `GAME_MODULES: a game of ${env.GAME_MODULES} ended its process`);
  }
}
