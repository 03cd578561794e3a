import type { Command } from 'commander';
import type { AccountChoice, BanAct, BanReceipt, PageQuery } from '#client';
import { LIMITS } from '#contracts';
import { withPaging } from '../arguments';
import { Failure } from '../failure';
import { counted, printable, table } from '../output';
import { outputOf, sessionOf } from '../session';
import { act, actCommand, describeReceipt } from './acts';

const BAN_ACTS = [
  ['ban', "hide a player's runs and refuse new ones"],
  ['unban', 'lift a ban'],
] as const;

function withAccountChoice(command: Command): Command {
  return command
    .option('--player-id <id>', 'an account')
    .option('--subject <subject>', "a studio's account, by the sub claim of its tokens");
}

export function withPlayerChoice(command: Command): Command {
  return withAccountChoice(command).argument('[name]', 'the anonymous player of this name');
}

/** The one player that the arguments and options name. */
export function chosenPlayer<Choice = AccountChoice | { name: string }>(command: Command): Choice {
  const { playerId, subject, runId } = command.opts();
  const ways = Object.entries({ name: command.args[0]?.trim(), playerId, subject, runId });
  const given = ways.filter(([, value]) => value !== undefined);
  if (given.length === 1) return Object.fromEntries(given) as Choice;
  const byName = command.registeredArguments.length > 0 ? 'a name, ' : '';
  throw new Failure('bad_input', `Choose one player, by ${byName}--player-id or --subject`);
}

export function addPlayerCommands(admin: Command): void {
  withPlayerChoice(admin.command('players'))
    .description('find players, also accounts by part of their name and those without a run')
    .action(async (_name, _options, command: Command) => {
      const { client, out } = sessionOf(command, 'admin');
      out.result(await client.admin.players(chosenPlayer(command)), ({ players }) =>
        table(
          ['account', 'runs', 'banned', 'team', 'name'],
          players.map(({ playerId, runs, banned, team, name }) => [
            playerId,
            runs,
            banned ? 'yes' : 'no',
            team,
            name,
          ]),
        ),
      );
    });

  for (const [name, description] of BAN_ACTS) {
    withPlayerChoice(actCommand(admin, name).description(description))
      .option('--dry-run', 'only count the runs that it would touch')
      .action(async (_name, { dryRun }: Pick<BanAct, 'dryRun'>, command: Command) => {
        const player = chosenPlayer(command);
        const receipt = await act(command, (client, grounds, options) =>
          client[name](player, { ...grounds, dryRun }, options),
        );
        outputOf(command).result(receipt, () => describeBan(receipt, dryRun));
      });
  }

  withPaging(admin.command('bans').description('show who is banned now, by whom and why')).action(
    async (query: PageQuery, command: Command) => {
      const { client, out } = sessionOf(command, 'admin');
      const page = await client.admin.bans(query);
      const rows = page.bans.map(({ position, at, playerId, name, actor, reason }) => [
        position,
        at,
        playerId,
        name,
        `${actor}: ${reason}`,
      ]);
      const more = page.nextBefore ? `\nThere are more: add --before ${page.nextBefore}` : '';
      out.result(page, () => table(['position', 'at', 'account', 'name', 'grounds'], rows) + more);
    },
  );

  withAccountChoice(actCommand(admin, 'reset-name'))
    .description('give an account a neutral name, without a ban')
    .action(async (_options, command: Command) => {
      const account = chosenPlayer<AccountChoice>(command);
      const receipt = await act(command, (client, ...rest) => client.resetName(account, ...rest));
      outputOf(command).result(receipt, describeReceipt);
    });

  withAccountChoice(actCommand(admin, 'team', 'none'))
    .description('put an account in a team, for the runs that it submits from now on')
    .option('--join <team>', 'your own name or id for the team')
    .option('--leave', 'put it in none')
    .action(async ({ join, leave }: { join?: string; leave?: true }, command: Command) => {
      if ((join === undefined) === !leave)
        throw new Failure('bad_input', 'Give either --join or --leave');
      const account = chosenPlayer<AccountChoice>(command);
      const membership = await act(command, (client, _grounds, options) =>
        client.setTeam(account, join ?? null, options),
      );
      outputOf(command).result(membership, ({ playerId, team }) =>
        printable(`${playerId} is in ${team === null ? 'no team' : `the team ${team}`}.`),
      );
    });

  admin
    .command('resolve')
    .description("show the ids of a studio's accounts")
    .argument('<subjects...>', `at most ${LIMITS.resolvedSubjects}`)
    .action(async (subjects: string[], _options, command: Command) => {
      const { client, out } = sessionOf(command, 'admin');
      out.result(await client.admin.resolve(subjects), ({ players }) =>
        table(
          ['account', 'subject'],
          players.map(({ playerId, subject }) => [playerId, subject]),
        ),
      );
    });
}

function describeBan(receipt: BanReceipt, dryRun?: boolean): string {
  const { changed, runs } = receipt;
  const reach = counted(runs, 'run');
  const hint =
    runs === 0 ? ' A name is matched whole; to ban by a search, use "admin bulk ban".' : '';
  if (dryRun) return `It would touch ${reach}. Nothing was changed.${hint}`;
  return describeReceipt(receipt) + (changed ? ` It touches ${reach}.${hint}` : '');
}
