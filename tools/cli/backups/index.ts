import { resolve } from 'node:path';
import type { Command } from 'commander';
import { SettingError } from '../../../libs/runtime/setting-values';
import { readSettings, type Settings } from '../../../libs/runtime/settings';
import { explainFullDisk } from '../../stack/full-disk';
import { outputOf } from '../session';
import type { Description } from './archive';

export function addBackupCommands(program: Command): void {
  program
    .command('backup')
    .description('save the database and the secrets in DATA_DIR to one file, also while it serves')
    .argument('[file]', 'a new file, or a folder to make one in', '.')
    .action(async (target: string, _options, command: Command) => {
      const out = outputOf(command);
      const { backUp } = await import('./back-up.js');
      const backup = await backUp(ownSettings(), target, (line) => out.note(line)).catch(
        (error: unknown) => Promise.reject(explainFullDisk(error, resolve(target))),
      );
      out.result(backup, ({ file }) => file);
      for (const line of reminders(backup)) out.note(line);
    });

  program
    .command('restore')
    .description('fill an empty DATA_DIR from a backup')
    .argument('<file>')
    .action(async (file: string, _options, command: Command) => {
      const out = outputOf(command);
      const dataDir = resolve(ownSettings().dataDir);
      const { restore } = await import('./restore.js');
      const backup = await restore(dataDir, file, (line) => out.note(line)).catch(
        (error: unknown) => Promise.reject(explainFullDisk(error, dataDir)),
      );
      out.result(
        { dataDir, ...backup },
        () => `Restored ${dataDir} as it was at ${backup.takenAt}`,
      );
      for (const line of reminders(backup)) out.note(line);
      out.note('Start the server, and repeat any later erasures with "admin erase-again"');
    });
}

function ownSettings(): Settings {
  const settings = readSettings(process.env);
  if (!settings.databaseUrl) return settings;
  throw new SettingError(
    'DATABASE_URL must be unset: this is for the database in DATA_DIR. For any other, use pg_dump and pg_restore',
  );
}

function reminders({ settingsLeftOut }: Description): string[] {
  return settingsLeftOut.map(
    (name) =>
      `${name} is a setting, and so not in the backup; a restored server needs the same one`,
  );
}
