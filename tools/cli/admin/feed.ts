import type { Command } from 'commander';
import type { FeedType } from '#client';
import { patiently, sessionOf } from '../session';

interface Options {
  after?: string;
  types?: FeedType[];
  follow?: boolean;
}

export function addFeedCommand(admin: Command): void {
  admin
    .command('feed')
    .description('print the public events, one CloudEvent a line')
    .option('--after <position>', 'start after this position')
    .option('--types <list>', 'only these, such as run.verified,player.banned', (list) =>
      list.split(','),
    )
    .option('--follow', 'go on printing new events as they come')
    .action(async ({ follow, ...query }: Options, command: Command) => {
      const { client, out } = sessionOf(command, 'admin');
      const events = follow
        ? client.admin.feed(query, { ...patiently(out), retryForMs: Infinity })
        : client.admin.feed({ ...query, wait: 0 }, { retryForMs: 0 });
      for await (const event of events) await out.raw(`${JSON.stringify(event)}\n`);
    });
}
