import type { Command } from 'commander';
import type { ModeQuery, ModeSummary, NewTicket } from '#client';
import { wholeFrom } from '../arguments';
import { readJson } from '../input-file';
import { printable, table } from '../output';
import { sessionOf } from '../session';

const describe = ({ mode, retired }: ModeSummary): string =>
  printable(`${mode} is ${retired ? 'retired' : 'published'}.`);

export function addModeCommands(admin: Command): void {
  const group = admin.command('modes').description("publish and retire a game's levels");

  group
    .command('list')
    .description('show or search them')
    .argument('<game>')
    .option('--q <text>', 'only those whose mode or name holds this')
    .option('--retired', 'the retired ones instead')
    .option('--limit <n>', 'how many', wholeFrom(1))
    .option('--cursor <cursor>', 'go on from an earlier page')
    .action(async (game: string, query: ModeQuery, command: Command) => {
      const { client, out } = sessionOf(command);
      const page = await client.modes(game, query);
      out.result(page, ({ modes }) =>
        table(
          ['mode', 'name'],
          modes.map(({ mode, name }) => [mode, name]),
        ),
      );
      if (page.nextCursor) out.note(`There are more: add --cursor ${page.nextCursor}`);
    });

  group
    .command('publish')
    .description('add one; its data can never change')
    .arguments('<game> <mode>')
    .option('--name <name>', 'what players see')
    .option('--data <file>', 'a JSON file for the rules, or - for standard input')
    .action(
      async (
        game: string,
        mode: string,
        given: { name?: string; data?: string },
        command: Command,
      ) => {
        const { client, out } = sessionOf(command, 'admin');
        const data = given.data === undefined ? undefined : await readJson(given.data);
        out.result(
          await client.admin.publishMode(game, mode, { name: given.name, data }),
          describe,
        );
      },
    );

  group
    .command('retire')
    .description('give no more tickets for one, and keep its boards')
    .arguments('<game> <mode>')
    .action(async (game: string, mode: string, _options, command: Command) => {
      const { client, out } = sessionOf(command, 'admin');
      out.result(await client.admin.retireMode(game, mode), describe);
    });
}

export function addTicketCommand(admin: Command): void {
  admin
    .command('ticket')
    .description("open a ticket for a player, as the studio's server does")
    .argument('[game]')
    .requiredOption('--params <file>', 'a JSON file for the rules, or - for standard input')
    .option('--player-id <id>', 'the account')
    .option('--subject <subject>', "the studio's id of the player")
    .option('--mode <mode>', 'required for a game with modes')
    .option('--competition <slug>', 'enter its open round')
    .action(
      async (game: string | undefined, given: NewTicket & { params: string }, command: Command) => {
        const { client, out } = sessionOf(command, 'admin');
        const ticket = await client.admin.openTicket({
          ...given,
          game,
          params: await readJson(given.params),
        });
        out.result(
          ticket,
          ({ runId, seed, expiresAt }) => `Run ${runId} has the seed ${seed}, until ${expiresAt}.`,
        );
      },
    );
}
