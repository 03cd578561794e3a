import { Option, type Command } from 'commander';
import type { AdminRun, ExportQuery, LoggedEvent, RunSearch } from '#client';
import { LIMITS, RUN_STATUSES } from '#contracts';
import { wholeFrom, withBoardChoice } from './arguments';
import { addModerationCommands } from './moderation';
import { fields, table } from './output';
import { sessionOf } from './session';

export function addAdminCommands(program: Command): void {
  const admin = program
    .command('admin')
    .description('watch and moderate a server, with ADMIN_TOKEN or the token in DATA_DIR');
  addLookups(admin);
  addModerationCommands(admin);
  addExports(admin);
}

function addLookups(admin: Command): void {
  admin
    .command('overview')
    .description('show rates, backlog, projection lag and verifiers')
    .action(async (_options, command: Command) => {
      const { client, out } = sessionOf(command, 'admin');
      out.result(await client.admin.overview(), ({ activity, ...rest }) => fields(rest));
    });

  admin
    .command('runs')
    .description('search runs, newest first')
    .option('--game <game>', 'of this game')
    .addOption(new Option('--status <status>', 'in this state').choices(RUN_STATUSES))
    .option('--name <text>', 'whose name has this in it')
    .option('--flag <flag>', 'with this flag')
    .option('--rescored', 'whose score a re-verification changed')
    .option('--limit <n>', 'how many', wholeFrom(1), LIMITS.topRows)
    .action(async (search: RunSearch & { limit: number }, command: Command) => {
      const { client, out } = sessionOf(command, 'admin');
      const runs: AdminRun[] = [];
      const limit = Math.min(search.limit, LIMITS.pageRows);
      for await (const run of client.admin.allRuns({ ...search, limit })) {
        if (runs.push(run) === search.limit) break;
        out.progress(`${runs.length} runs`);
      }
      out.result({ runs }, () => runTable(runs));
    });

  admin
    .command('run')
    .description('show one run with its events')
    .argument('<run-id>')
    .action(async (runId: string, _options, command: Command) => {
      const { client, out } = sessionOf(command, 'admin');
      const detail = await client.admin.run(runId.trim());
      out.result(detail, ({ events, ...run }) => `${fields(run)}\n\n${eventTable(events)}`);
    });

  admin
    .command('events')
    .description('show a page of the log')
    .option('--after <position>', 'start after this position', wholeFrom(0))
    .option('--limit <n>', 'how many at most', wholeFrom(1, LIMITS.eventPage))
    .action(async (query: { after?: number; limit?: number }, command: Command) => {
      const { client, out } = sessionOf(command, 'admin');
      out.result(await client.admin.events(query), ({ events }) => eventTable(events));
    });

  admin
    .command('moderation')
    .description('show what moderators did, newest first')
    .option('--before <position>', 'start before this position', wholeFrom(1))
    .option('--limit <n>', 'how many at most', wholeFrom(1, LIMITS.pageRows))
    .action(async (query: { before?: number; limit?: number }, command: Command) => {
      const { client, out } = sessionOf(command, 'admin');
      out.result(await client.admin.moderation(query), ({ events }) => eventTable(events));
    });
}

function addExports(admin: Command): void {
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
    .action(async (query: { after?: number }, command: Command) => {
      const { client, out } = sessionOf(command, 'admin');
      for await (const event of client.admin.exportEvents(query)) {
        await out.raw(`${JSON.stringify(event)}\n`);
        out.progress(`At position ${event.position}`);
      }
      out.clearProgress();
    });
}

function runTable(runs: AdminRun[]): string {
  return table(
    ['run', 'game', 'status', 'score', 'flags', 'name'],
    runs.map(({ runId, game, status, banned, score, flags, name }) => {
      return [
        runId,
        game,
        banned ? `${status}, banned` : status,
        score,
        flags.join() || null,
        name,
      ];
    }),
  );
}

function eventTable(events: LoggedEvent[]): string {
  return table(
    ['position', 'at', 'type', 'stream', 'grounds'],
    events.map(({ position, at, type, stream, data }) => {
      return [position, at, type, stream, 'actor' in data ? `${data.actor}: ${data.reason}` : null];
    }),
  );
}
