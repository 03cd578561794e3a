import type { Command } from 'commander';
import type { AdminRunDetail, EventQuery, HistoryQuery, LoggedEvent } from '#client';
import { LIMITS } from '#contracts';
import { wholeFrom, withPaging } from '../arguments';
import { fields, indentedJson, printableLines, table } from '../output';
import { sessionOf } from '../session';

export function addLookupCommands(admin: Command): void {
  admin
    .command('whoami')
    .description("show the token's name and role")
    .action(async (_options, command: Command) => {
      const { client, out } = sessionOf(command, 'admin');
      out.result(await client.admin.me(), fields);
    });

  admin
    .command('overview')
    .description('show rates, backlog, projection lag and verifiers')
    .action(async (_options, command: Command) => {
      const { client, out } = sessionOf(command, 'admin');
      out.result(await client.admin.overview(), ({ activity, ...rest }) => fields(rest));
    });

  admin
    .command('run')
    .description("show one run with its events, and the engine's error if it has one")
    .argument('<run-id>')
    .action(async (runId: string, _options, command: Command) => {
      const { client, out } = sessionOf(command, 'admin');
      out.result(await client.admin.run(runId.trim()), describeRun);
    });

  admin
    .command('replay')
    .description('print the replay of any submitted run, also a hidden, failed or rejected one')
    .argument('<run-id>')
    .action(async (runId: string, _options, command: Command) => {
      const { client, out } = sessionOf(command, 'admin');
      out.result(await client.admin.replay(runId.trim()), indentedJson);
    });

  admin
    .command('events')
    .description('show a page of the log')
    .option('--after <position>', 'start after this position', wholeFrom(0))
    .option('--limit <n>', 'how many at most', wholeFrom(1, LIMITS.eventPage))
    .action(async (query: EventQuery, command: Command) => {
      const { client, out } = sessionOf(command, 'admin');
      out.result(await client.admin.events(query), ({ events }) => eventTable(events));
    });

  withPaging(admin.command('moderation').description('show what moderators did, newest first'))
    .option('--no-parts', 'show a bulk act as one line')
    .action(async (query: HistoryQuery, command: Command) => {
      const { client, out } = sessionOf(command, 'admin');
      out.result(await client.admin.moderation(query), ({ events }) => eventTable(events));
    });
}

function describeRun({ events, stack, ...run }: AdminRunDetail): string {
  return [fields(run), stack && printableLines(stack), eventTable(events)]
    .filter(Boolean)
    .join('\n\n');
}

function eventTable(events: LoggedEvent[]): string {
  return table(
    ['position', 'at', 'type', 'stream', 'grounds'],
    events.map(({ position, at, type, stream, data }) => {
      return [position, at, type, stream, 'actor' in data ? `${data.actor}: ${data.reason}` : null];
    }),
  );
}
