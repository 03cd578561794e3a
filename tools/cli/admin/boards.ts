import { Option, type Command } from 'commander';
import type { ActOptions, NewSummedBoard, SummedBoardsQuery } from '#client';
import { commaSeparated } from '../../../libs/runtime/setting-values';
import { wholeFrom } from '../arguments';
import { summedBoardTable } from '../boards';
import { outputOf, sessionOf } from '../session';
import { act, actCommand } from './acts';

export function addSummedBoardCommands(admin: Command): void {
  const group = admin.command('boards').description('define boards that add up');

  group
    .command('list')
    .description('show them all')
    .option('--game <game>', "only this game's")
    .action(async (query: SummedBoardsQuery, command: Command) => {
      const { client, out } = sessionOf(command, 'admin');
      out.result(await client.admin.boards.list(query), summedBoardTable);
    });

  actCommand(group, 'create', 'none')
    .description('add one, which covers the runs that exist already')
    .argument('<slug>')
    .requiredOption('--game <game>', 'whose runs')
    .addOption(
      new Option('--score <what>', 'what a player gets in each mode')
        .choices(['best', 'latest', 'total', 'points'])
        .makeOptionMandatory(),
    )
    .option('--name <name>', 'what players see (default: the slug)')
    .option('--modes <modes>', 'with commas (default: all that it has now)', commaSeparated)
    .option('--points <points>', 'for each place, such as 25,18,15', (text) =>
      text.split(',').map(wholeFrom(0)),
    )
    .addOption(new Option('--by <whom>', '(default: player)').choices(['player', 'team']))
    .option('--team-best <n>', "count only so many of a team's best members", wholeFrom(1))
    .option('--from <time>', 'count the runs from this time, such as 2027-03-01')
    .option('--to <time>', 'and before this one')
    .action(async (slug: string, given: NewSummedBoard & ActOptions, command: Command) => {
      const { idempotencyKey, ...terms } = given;
      const board = await act(command, ({ boards }, _grounds, options) =>
        boards.create({ ...terms, slug: slug.trim() }, options),
      );
      outputOf(command).result(board, () => summedBoardTable({ boards: [board] }));
    });

  actCommand(group, 'delete', 'none')
    .description('delete one; its runs stay')
    .argument('<slug>')
    .action(async (slug: string, _options, command: Command) => {
      const board = await act(command, ({ boards }, _grounds, options) =>
        boards.remove(slug.trim(), options),
      );
      outputOf(command).result(board, () => `The board ${board.slug} is deleted.`);
    });
}
