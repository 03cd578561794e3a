import { Option, type Command } from 'commander';
import type { BestsQuery, MyRunsQuery, NewGuest, NewToken, RecentRun } from '#client';
import { LIMITS } from '#contracts';
import { wholeFrom } from './arguments';
import { Failure } from './failure';
import { fields, indentedJson, printable, table } from './output';
import { scorePrinter } from './scores';
import { sessionOf } from './session';

export function addAccountCommands(program: Command): void {
  const account = program
    .command('account')
    .description('make an account, or use the one whose token is in REPLAYBOARD_PLAYER_TOKEN');
  addChanges(account);
  addLookups(account);
}

function describeToken({ token }: { token: string }): string {
  return `Keep this token, which cannot be shown again:\nexport REPLAYBOARD_PLAYER_TOKEN=${printable(token)}`;
}

const secretOption = (): Option =>
  new Option(
    '--secret <text>',
    '32 or more random characters; a repeat with them gives the same token',
  ).env('REPLAYBOARD_NEW_SECRET');

function addChanges(account: Command): void {
  account
    .command('create')
    .description('claim a name as a guest')
    .argument('<name>')
    .option('--country <code>', 'such as SE')
    .addOption(secretOption())
    .action(async (name: string, options: Omit<NewGuest, 'name'>, command: Command) => {
      const { client, out } = sessionOf(command);
      const guest = await client.createGuest({ ...options, name });
      out.result(
        guest,
        () => `${printable(guest.name)} is player ${guest.playerId}. ${describeToken(guest)}`,
      );
    });

  account
    .command('rename')
    .description('change the name on all your runs')
    .argument('<name>')
    .action(async (name: string, _options, command: Command) => {
      const { client, out } = sessionOf(command, 'player');
      out.result(await client.me.update({ name }), fields);
    });

  account
    .command('country')
    .description('set your country')
    .argument('<code>', 'such as SE, or none')
    .action(async (code: string, _options, command: Command) => {
      const { client, out } = sessionOf(command, 'player');
      out.result(await client.me.update({ country: code === 'none' ? null : code }), fields);
    });

  account
    .command('new-token')
    .description('replace your token; the old one stops working')
    .addOption(secretOption())
    .action(async (options: NewToken, command: Command) => {
      const { client, out } = sessionOf(command, 'player');
      out.result(await client.me.replaceToken(options), describeToken);
    });

  account
    .command('erase')
    .description('leave every board and be forgotten')
    .option('--yes', 'although it cannot be undone')
    .action(async ({ yes }: { yes?: boolean }, command: Command) => {
      const { client, out } = sessionOf(command, 'player');
      if (!yes) throw new Failure('bad_input', 'An erasure cannot be undone. Add --yes to go on.');
      out.result(await client.me.erase(), () => 'The account has been erased.');
    });
}

function addLookups(account: Command): void {
  account
    .command('me')
    .description('show your id, name and country')
    .action(async (_options, command: Command) => {
      const { client, out } = sessionOf(command, 'player');
      out.result(await client.me.get(), fields);
    });

  account
    .command('runs')
    .description('show your runs, newest first')
    .option('--game <game>', 'of this game')
    .option('--mode <mode>', 'in this mode')
    .option('--limit <n>', 'how many', wholeFrom(1), LIMITS.topRows)
    .action(async (query: MyRunsQuery & { limit: number }, command: Command) => {
      const { client, out } = sessionOf(command, 'player');
      const runs: RecentRun[] = [];
      const limit = Math.min(query.limit, LIMITS.pageRows);
      for await (const run of client.me.allRuns({ ...query, limit })) {
        if (runs.push(run) === query.limit) break;
      }
      const print = await scorePrinter(client);
      const rows = runs.map((run) => [run.id, run.game, run.rank, print(run), run.mode]);
      out.result({ runs }, () => table(['run', 'game', 'rank', 'score', 'mode'], rows));
    });

  account
    .command('bests')
    .description('show your best run and rank in each mode of a game')
    .argument('[game]', 'which game (default: surge)')
    .option('--rules-version <n>', '(default: the current)', wholeFrom(1))
    .action(async (game: string | undefined, query: BestsQuery, command: Command) => {
      const { client, out } = sessionOf(command, 'player');
      const page = await client.me.bests({ ...query, game });
      const print = await scorePrinter(client);
      const rows = page.bests.map(({ rank, total, best, mode }) => [
        rank,
        total,
        print({ game: page.game, score: best.score }),
        best.id,
        mode,
      ]);
      out.result(page, () => table(['rank', 'of', 'score', 'run', 'mode'], rows));
    });

  account
    .command('export')
    .description('print all that the server holds about you, as JSON')
    .action(async (_options, command: Command) => {
      const { client, out } = sessionOf(command, 'player');
      out.result(await client.me.export(), indentedJson);
    });
}
