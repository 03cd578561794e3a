import { Option, type Command } from 'commander';
import type { Board, ExportQuery, PlayerPage } from '#client';
import { LIMITS } from '#contracts';
import { wholeFrom, withBoardChoice } from './arguments';
import { fields, printable, rowTable, table } from './output';
import { sessionOf, type Session } from './session';

interface ScoresOptions extends ExportQuery {
  limit?: number;
  around?: string;
  watch?: boolean;
}

export function addBoardCommands(program: Command): void {
  withBoardChoice(program.command('scores').description('show a board'))
    .option('--limit <n>', 'how many rows', wholeFrom(1))
    .addOption(new Option('--around <name>', 'the players next to this one').conflicts('per'))
    .addOption(
      new Option('--watch', 'show the top again after each change').conflicts([
        'around',
        'limit',
        'per',
        'period',
        'rulesVersion',
      ]),
    )
    .action((game: string | undefined, options: ScoresOptions, command: Command) =>
      scores(sessionOf(command), { ...options, game }),
    );

  program
    .command('player')
    .description("show a player's best runs and ranks")
    .argument('<name>')
    .action(async (name: string, _options, command: Command) => {
      const { client, out } = sessionOf(command);
      out.result(await client.player(name), describePlayer);
    });

  program
    .command('run')
    .description("show a run's status and score")
    .argument('<run-id>')
    .action(async (runId: string, _options, command: Command) => {
      const { client, out } = sessionOf(command);
      out.result(await client.run(runId.trim()), fields);
    });
}

async function scores({ client, out }: Session, options: ScoresOptions): Promise<void> {
  const { around, watch, limit, ...query } = options;
  if (around !== undefined) {
    const neighbours = await client.around({ ...query, name: around, size: limit });
    return out.result(neighbours, (page) => rowTable(page.scores));
  }
  if (watch) {
    // The stream reconnects for ever, but a server that is not there should fail at once.
    await client.health();
    const onRetry = ({ message }: Error): void => out.progress(`Reconnecting: ${message}`);
    for await (const board of client.watchScores(query, { onRetry })) {
      out.result(board, () => `${describeBoard(board)}\n`);
    }
    return;
  }

  const wanted = limit ?? LIMITS.topRows;
  const board = await client.scores({ ...query, limit: Math.min(wanted, LIMITS.pageRows) });
  while (board.nextCursor && board.scores.length < wanted) {
    out.progress(`${board.scores.length} of ${Math.min(wanted, board.total)} rows`);
    const page = await client.scores({
      ...query,
      period: board.period ?? undefined,
      cursor: board.nextCursor,
      limit: Math.min(wanted - board.scores.length, LIMITS.pageRows),
    });
    board.scores.push(...page.scores);
    board.nextCursor = page.nextCursor;
  }
  out.result(board, describeBoard);
}

function describeBoard({ game, period, per, total, scores: rows }: Board): string {
  return `${game}, ${period ?? 'all time'}: ${total} ${per}${total === 1 ? '' : 's'}\n${rowTable(rows)}`;
}

function describePlayer({ name, games }: PlayerPage): string {
  const rows = Object.entries(games).flatMap(([game, windows]) =>
    Object.entries(windows).flatMap(([window, at]) =>
      at ? [[game, window, at.rank, at.total, at.best.score, at.best.id]] : [],
    ),
  );
  return `${printable(name)}\n${table(['game', 'window', 'rank', 'of', 'score', 'run'], rows)}`;
}
