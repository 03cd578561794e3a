import type { Command } from 'commander';
import type { ExportQuery, LogQuery } from '#client';
import { wholeFrom, withBoardChoice } from '../arguments';
import { sessionOf } from '../session';

export function addExportCommands(admin: Command): void {
  withBoardChoice(admin.command('export-board').description('print a whole board as CSV')).action(
    async (game: string | undefined, query: ExportQuery, command: Command) => {
      const { client, out } = sessionOf(command, 'admin');
      let lines = 0;
      for await (const piece of client.admin.exportBoard({ ...query, game })) {
        await out.raw(piece);
        out.progress(`${(lines += piece.split('\n').length - 1)} lines`);
      }
      out.clearProgress();
    },
  );

  admin
    .command('export-events')
    .description('print the log, one JSON event a line')
    .option('--after <position>', 'start after this position', wholeFrom(0))
    .action(async (query: LogQuery, command: Command) => {
      const { client, out } = sessionOf(command, 'admin');
      for await (const event of client.admin.exportEvents(query)) {
        await out.raw(`${JSON.stringify(event)}\n`);
        out.progress(`At position ${event.position}`);
      }
      out.clearProgress();
    });
}
