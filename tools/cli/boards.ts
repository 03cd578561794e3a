import { Option, type Command } from 'commander';
import type {
  Board,
  ExportQuery,
  PlayerPage,
  PlayerQuery,
  PodiumPage,
  PodiumsQuery,
} from '#client';
import { LIMITS, WINDOWS } from '#contracts';
import { paceOption, wholeFrom, withBoardChoice } from './arguments';
import { Failure } from './failure';
import { counted, fields, printable, rowTable, table } from './output';
import { sessionOf, type Session } from './session';

interface ScoresOptions extends ExportQuery {
  limit?: number;
  find?: string;
  around?: string;
  aroundId?: string;
  watch?: boolean;
}

export function addBoardCommands(program: Command): void {
  withBoardChoice(program.command('scores').description('show a board'))
    .option('--limit <n>', 'how many rows', wholeFrom(1))
    .addOption(
      new Option('--find <text>', 'only rows whose name holds this').conflicts([
        'around',
        'aroundId',
        'watch',
      ]),
    )
    .addOption(
      new Option('--around <name>', 'the players next to this anonymous one').conflicts([
        'per',
        'players',
      ]),
    )
    .addOption(
      new Option('--around-id <id>', 'the players next to this account').conflicts([
        'per',
        'players',
        'around',
      ]),
    )
    .addOption(
      new Option('--watch', 'show the top again after each change').conflicts([
        'around',
        'aroundId',
        'limit',
      ]),
    )
    .action((game: string | undefined, options: ScoresOptions, command: Command) =>
      scores(sessionOf(command), { ...options, game }),
    );

  program
    .command('podiums')
    .description('show the podiums of past and present periods, newest first')
    .argument('[game]', 'whose podiums (default: surge)')
    .option('--mode <mode>', 'required for a game with modes')
    .addOption(new Option('--window <window>', '(default: day)').choices(WINDOWS))
    .option('--rules-version <n>', '(default: the current)', wholeFrom(1))
    .option('--limit <n>', 'how many periods', wholeFrom(1, LIMITS.podiumPage))
    .option('--cursor <cursor>', 'go on from an earlier page')
    .action(async (game: string | undefined, query: PodiumsQuery, command: Command) => {
      const { client, out } = sessionOf(command);
      out.result(await client.podiums({ ...query, game }), describePodiums);
    });

  program
    .command('player')
    .description("show a player's best runs and ranks")
    .argument('[name]', 'the anonymous player of this name')
    .option('--player-id <id>', 'an account, instead of a name')
    .option('--game <game>', 'only in this game')
    .option('--mode <mode>', 'in this mode; a game that has modes shows only with one')
    .option('--rules-version <n>', '(default: the current)', wholeFrom(1))
    .addOption(paceOption())
    .action(async (name: string | undefined, query: PlayerQuery, command: Command) => {
      if ((name === undefined) === (query.playerId === undefined)) {
        throw new Failure('bad_input', 'Choose one player, by a name or --player-id');
      }
      const { client, out } = sessionOf(command);
      out.result(await client.player({ ...query, name }), describePlayer);
    });

  program
    .command('run')
    .description("show a run's status and score")
    .argument('<run-id>')
    .action(async (runId: string, _options, command: Command) => {
      const { client, out } = sessionOf(command, 'anyone');
      out.result(await client.run(runId.trim()), fields);
    });
}

async function scores({ client, out }: Session, options: ScoresOptions): Promise<void> {
  const { around: name, aroundId: playerId, watch, limit, find: q, ...query } = options;
  if (name !== undefined || playerId !== undefined) {
    const neighbours = await client.around({ ...query, name, playerId, size: limit });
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
  const board = await client.scores({ ...query, q, limit: Math.min(wanted, LIMITS.pageRows) });
  while (board.nextCursor && board.scores.length < wanted) {
    out.progress(`${board.scores.length} of ${Math.min(wanted, board.total)} rows`);
    const page = await client.scores({
      ...query,
      q,
      period: board.period ?? undefined,
      round: board.round,
      cursor: board.nextCursor,
      limit: Math.min(wanted - board.scores.length, LIMITS.pageRows),
    });
    board.scores.push(...page.scores);
    board.nextCursor = page.nextCursor;
  }
  out.result(board, describeBoard);
}

function describeBoard(board: Board): string {
  const { game, mode, period, competition, round, pace, per, total, scores: rows } = board;
  const span = competition ? `round ${round} of ${competition}` : (period ?? 'all time');
  const title = [game, mode, span, pace].filter(Boolean).join(', ');
  return `${printable(title)}: ${counted(total, per)}\n${rowTable(rows)}`;
}

function describePodiums({ podiums, nextCursor }: PodiumPage): string {
  const parts = podiums.map(({ period, podium }) => `${period ?? 'all time'}\n${rowTable(podium)}`);
  if (nextCursor) parts.push(`For older ones, add --cursor ${nextCursor}`);
  return parts.join('\n\n') || 'No period has a podium.';
}

function describePlayer({ name, games }: PlayerPage): string {
  const rows = Object.entries(games).flatMap(([game, windows]) =>
    Object.entries(windows).flatMap(([window, at]) =>
      at ? [[game, window, at.rank, at.total, at.best.score, at.best.id]] : [],
    ),
  );
  return `${printable(name)}\n${table(['game', 'window', 'rank', 'of', 'score', 'run'], rows)}`;
}
