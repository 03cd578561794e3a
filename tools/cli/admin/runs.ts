import { Argument, Option, type Command } from 'commander';
import type { AdminRun, BulkAct, BulkReceipt, RunCriteria, RunSearch } from '#client';
import { LIMITS, RUN_STATUSES } from '#contracts';
import { wholeFrom } from '../arguments';
import { Failure } from '../failure';
import { counted, table } from '../output';
import { scorePrinter, type PrintScore } from '../scores';
import { outputOf, sessionOf, type Session } from '../session';
import { act, actCommand, describeReceipt } from './acts';

const SINGLE_ACTS = [
  ['disqualify', 'take a run off the boards'],
  ['reinstate', 'put a disqualified run back'],
] as const;

const criteriaOptions = (): Option[] => [
  new Option('--game <game>', 'of this game'),
  new Option('--mode <mode>', 'in this mode'),
  new Option('--status <status>', 'in this state').choices(RUN_STATUSES),
  new Option('--name <text>', 'whose name has this in it'),
  new Option('--exact-name <name>', 'under this whole name'),
  new Option('--player-id <id>', 'of this account'),
  new Option('--subject <subject>', "of this studio's account"),
  new Option('--id <id>', 'whose id starts with these four or more characters'),
  new Option('--flag <flag>', 'with this flag'),
  new Option('--rescored', 'whose score a re-verification changed'),
  new Option('--min-score <n>', 'with this score or more').argParser(
    wholeFrom(Number.MIN_SAFE_INTEGER),
  ),
  new Option('--max-score <n>', 'with this score or less').argParser(
    wholeFrom(Number.MIN_SAFE_INTEGER),
  ),
  new Option('--from <time>', 'from this time on, such as 2026-12-25T18:00Z'),
  new Option('--to <time>', 'before this time'),
];

function withCriteria(command: Command): Command {
  return criteriaOptions().reduce((each, option) => each.addOption(option), command);
}

function criteriaOf(command: Command): RunCriteria {
  const names = criteriaOptions().map((option) => option.attributeName());
  return Object.fromEntries(
    Object.entries(command.opts()).filter(([name]) => names.includes(name)),
  );
}

export function addRunCommands(admin: Command): void {
  withCriteria(admin.command('runs').description('search runs'))
    .addOption(new Option('--sort <order>', '(default: newest)').choices(['newest', 'score']))
    .option('--limit <n>', 'how many', wholeFrom(1), LIMITS.topRows)
    .action(({ limit, ...search }: RunSearch & { limit: number }, command: Command) =>
      searchRuns(sessionOf(command, 'admin'), search, limit),
    );

  for (const [name, description] of SINGLE_ACTS) {
    actCommand(admin, name)
      .description(description)
      .argument('<run-id>')
      .action(async (runId: string, _options, command: Command) => {
        const receipt = await act(command, (client, ...rest) =>
          client[name](runId.trim(), ...rest),
        );
        outputOf(command).result(receipt, describeReceipt);
      });
  }

  actCommand(admin, 'reverify', 'optional')
    .description('replay a run again')
    .argument('<run-id>')
    .action(async (runId: string, _options, command: Command) => {
      const receipt = await act(command, (client, ...rest) =>
        client.reverify(runId.trim(), ...rest),
      );
      outputOf(command).result(receipt, ({ error }) =>
        error === undefined
          ? describeReceipt(receipt)
          : `The engine failed, and any score that the run had stands: ${error}`,
      );
    });

  withCriteria(actCommand(admin, 'bulk'))
    .description('disqualify all the runs that a search finds, or ban their players')
    .addArgument(new Argument('<action>').choices(['disqualify', 'ban']))
    .argument('[run-ids...]', 'these runs, instead of a search')
    .option('--dry-run', 'only count what it would touch')
    .action((action: BulkAct['action'], runIds: string[], _options, command: Command) =>
      bulk(action, runIds, command),
    );

  actCommand(admin, 'undo-bulk')
    .description('undo a bulk act')
    .argument('<bulk-id>')
    .action(async (id: string, _options, command: Command) => {
      const receipt = await act(command, (client, ...rest) => client.undoBulk(id.trim(), ...rest));
      outputOf(command).result(receipt, describeReceipt);
    });
}

async function searchRuns(
  { client, out }: Session,
  search: RunSearch,
  wanted: number,
): Promise<void> {
  const limit = Math.min(wanted, LIMITS.pageRows);
  const { runs, total, nextCursor: cursor } = await client.admin.runs({ ...search, limit });
  if (cursor && runs.length < wanted) {
    for await (const run of client.admin.allRuns({ ...search, limit, cursor })) {
      if (runs.push(run) === wanted) break;
      out.progress(`${runs.length} runs`);
    }
  }
  const count = total === null ? '' : `\n${runs.length} of ${counted(total, 'run')}`;
  const print = await scorePrinter(client);
  out.result({ runs, total }, () => runTable(runs, print) + count);
}

function runTable(runs: AdminRun[], print: PrintScore): string {
  return table(
    ['run', 'game', 'status', 'score', 'flags', 'account', 'name'],
    runs.map(({ runId, game, mode, status, banned, score, flags, playerId, name }) => [
      runId,
      mode ? `${game} (${mode})` : game,
      banned ? `${status}, banned` : status,
      print({ game, score }),
      flags.join() || null,
      playerId,
      name,
    ]),
  );
}

async function bulk(action: BulkAct['action'], runIds: string[], command: Command): Promise<void> {
  const search = criteriaOf(command);
  const isSearch = Object.keys(search).length > 0;
  if (isSearch === runIds.length > 0) {
    throw new Failure(
      'bad_input',
      'Choose the runs either by their ids or by a search, such as --name',
    );
  }
  const { dryRun } = command.opts<Pick<BulkAct, 'dryRun'>>();
  const receipt = await act(command, (client, grounds, options) =>
    client.bulk({ action, ...(isSearch ? { search } : { runIds }), dryRun, ...grounds }, options),
  );
  const undo = receipt.id
    ? `\nTo undo it: replayboard admin undo-bulk ${receipt.id} --reason …`
    : '';
  outputOf(command).result(receipt, () =>
    dryRun
      ? `It would touch ${reachOf(receipt)}. Nothing was changed.`
      : describeBulk(receipt) + undo,
  );
}

function describeBulk(receipt: BulkReceipt): string {
  if (!receipt.changed) return 'Nothing to do: no run is left that it would change.';
  return `${describeReceipt(receipt)} It touches ${reachOf(receipt)}.`;
}

function reachOf({ runs, players, namelessRuns }: BulkReceipt): string {
  const spared = namelessRuns ? `, and leaves out ${counted(namelessRuns, 'nameless run')}` : '';
  return `${counted(runs, 'run')} of ${counted(players, 'player')}${spared}`;
}
