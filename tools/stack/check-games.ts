import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { SettingError } from '../../libs/runtime/setting-values';
import { builtFile } from './built-file';

/**
 * Throws the one line that every service would otherwise print for a broken game. The games are
 * loaded in a process of their own, so that their code leaves nothing behind in this one.
 */
export async function checkGames(entries: string[]): Promise<void> {
  if (entries.length === 0) return;
  const args = [builtFile('tools/stack/load-games.js'), ...entries];
  await promisify(execFile)(process.execPath, args).catch(({ stderr }: { stderr?: string }) => {
    const line = stderr?.split('\n').findLast((each) => each.startsWith('GAME_MODULES:'));
    throw new SettingError(line ?? `GAME_MODULES: loading ${entries.join(', ')} ended the process`);
  });
}
