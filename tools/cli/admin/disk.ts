import { InvalidArgumentError, type Command } from 'commander';
import { formatBytes, PRUNE_LIMITS } from '#contracts';
import { wholeFrom } from '../arguments';
import { counted, table } from '../output';
import { patiently, sessionOf } from '../session';

const DAYS_IN: Record<string, number> = { s: 1 / 86_400, h: 1 / 24, d: 1, w: 7, y: 365 };

/** It takes no `m`: one who meant months would lose all but the last minutes. */
function days(text: string): number {
  const [, count, unit] = /^(\d+)([shdwy])$/.exec(text.trim()) ?? [];
  if (unit) return Number(count) * DAYS_IN[unit];
  throw new InvalidArgumentError('It must be a whole number and s, h, d, w or y, such as 30d.');
}

interface PruneOptions {
  olderThan: number;
  keepTop: number;
  dryRun?: boolean;
}

export function addDiskCommands(admin: Command): void {
  admin
    .command('disk')
    .description('show what takes the disk, and how fast it grows')
    .action(async (_options, command: Command) => {
      const { client, out } = sessionOf(command, 'admin');
      out.result(await client.admin.disk.usage(), ({ parts, freeBytes }) => {
        const rows = parts.map((each) => [
          each.part,
          ...[each.bytes, each.bytesPerDay].map(formatBytes),
        ]);
        const free = freeBytes === null ? '' : `\n${formatBytes(freeBytes)} is free in DATA_DIR.`;
        return table(['part', 'size', 'a day'], rows) + free;
      });
    });

  admin
    .command('prune')
    .description("delete old input logs for good, but for players' bests and others that matter")
    .requiredOption('--older-than <age>', 'such as 30d, 12h, 8w or 1y', days)
    .option('--keep-top <n>', 'of each all-time board', wholeFrom(0), PRUNE_LIMITS.usualKeepTop)
    .option('--dry-run', 'only count')
    .action(async ({ olderThan, keepTop, dryRun }: PruneOptions, command: Command) => {
      const { client, out } = sessionOf(command, 'admin');
      const done = await client.admin.disk.prune(
        { olderThanDays: olderThan, keepTop, dryRun },
        {
          ...patiently(out),
          onProgress: ({ pruned }) => out.progress(`${counted(pruned, 'log')} so far`),
        },
      );
      out.result(done, ({ pruned, bytes, kept }) => {
        const what = `${counted(pruned, 'input log')}, of ${formatBytes(bytes)}`;
        return dryRun
          ? `It would prune ${what}, and keep ${kept} as old. Nothing was changed.`
          : `Pruned ${what}, and kept ${kept} as old.`;
      });
    });
}
