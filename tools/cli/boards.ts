import { Option, type Command } from 'commander';
import type {
  Board,
  Client,
  CountedRunsQuery,
  ExportQuery,
  PlayerPage,
  PlayerQuery,
  PodiumPage,
  PodiumsQuery,
  SummedBoardList,
  SummedBoardsQuery,
  SumPage,
} from '#client';
import { DEFAULT_GAME, LIMITS, WINDOWS } from '#contracts';
import { paceOption, wholeFrom, withBoardChoice } from './arguments';
import { Failure } from './failure';
import { counted, fields, printable, rowTable, table, type Cell } from './output';
import { scorePrinter } from './scores';
import { sessionOf, type Session } from './session';

interface ScoresOptions extends ExportQuery {
  limit?: number;
  find?: string;
  around?: string;
  aroundId?: string;
  aroundTeam?: string;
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
      new Option('--around-team <team>', 'on a board of teams, those next to this one').conflicts([
        'players',
        'around',
        'aroundId',
        'find',
        'watch',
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
      const page = await client.podiums({ ...query, game });
      const print = (await printersOf(client))({ game });
      out.result(page, () => describePodiums(page, print));
    });

  program
    .command('boards')
    .description('list the boards that add up; "scores --board" shows one')
    .option('--game <game>', "only this game's")
    .action(async (query: SummedBoardsQuery, command: Command) => {
      const { client, out } = sessionOf(command);
      out.result(await client.boards(query), summedBoardTable);
    });

  withPlayer(program.command('sum').description("show the runs that make up a player's sum"))
    .requiredOption('--board <slug>', 'a summed board')
    .addOption(new Option('--window <window>', 'the span of time').choices(WINDOWS))
    .option('--period <period>', '(default: the current)')
    .option('--team <team>', 'only runs for this team')
    .addOption(paceOption())
    .option('--cursor <cursor>', 'go on from an earlier page')
    .action(async (name: string | undefined, query: CountedRunsQuery, command: Command) => {
      const { client, out } = sessionOf(command);
      const page = await client.countedRuns(naming(name, query));
      const print = (await printersOf(client, true))(query);
      const rows = page.runs.map(({ value, id, mode, team }) => [print(value), id, mode, team]);
      const more = page.nextCursor ? `\nFor older ones, add --cursor ${page.nextCursor}` : '';
      out.result(page, () => table(['score', 'run', 'mode', 'team'], rows) + more);
    });

  withPlayer(program.command('player').description("show a player's best runs and ranks"))
    .option('--game <game>', 'only in this game')
    .option('--mode <mode>', 'in this mode; a game that has modes shows only with one')
    .option('--rules-version <n>', '(default: the current)', wholeFrom(1))
    .addOption(paceOption())
    .action(async (name: string | undefined, query: PlayerQuery, command: Command) => {
      const { client, out } = sessionOf(command);
      const page = await client.player(naming(name, query));
      const printerOf = await printersOf(client, page.sums !== undefined);
      out.result(page, () => describePlayer(page, printerOf));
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

function withPlayer(command: Command): Command {
  return command
    .argument('[name]', 'the anonymous player of this name')
    .option('--player-id <id>', 'an account, instead of a name');
}

function naming<Query extends { playerId?: string }>(
  name: string | undefined,
  query: Query,
): Query {
  if ((name === undefined) !== (query.playerId === undefined)) return { ...query, name };
  throw new Failure('bad_input', 'Choose one player, by a name or --player-id');
}

type Print = (score: number | string) => Cell;
type PrinterOf = (of: { game?: string; board?: string }) => Print;

/** A sum prints as its game's scores do, unless it is of points. */
async function printersOf(client: Client, withSums = false): Promise<PrinterOf> {
  const print = await scorePrinter(client);
  const { boards } = withSums ? await client.boards() : { boards: [] };
  return ({ game = DEFAULT_GAME, board }) => {
    const summed = boards.find(({ slug }) => slug === board);
    return (score) => (summed?.points ? score : print({ game: summed?.game ?? game, score }));
  };
}

async function scores({ client, out }: Session, options: ScoresOptions): Promise<void> {
  const { around: name, aroundId: playerId, aroundTeam, watch, limit, find: q, ...query } = options;
  // A stream reconnects for ever, so this is also what fails at once if the server is not there.
  const printerOf = await printersOf(client, query.board !== undefined);
  const describe = (board: Board): string => describeBoard(board, printerOf(board));
  if (name !== undefined || playerId !== undefined || aroundTeam !== undefined) {
    const who = { name, playerId, team: aroundTeam ?? query.team };
    const neighbours = await client.around({ ...query, ...who, size: limit });
    const { game } = query.competition ? await client.competition(query.competition) : query;
    return out.result(neighbours, (page) => rowTable(page.scores, printerOf({ ...query, game })));
  }
  if (watch) {
    const onRetry = ({ message }: Error): void => out.progress(`Reconnecting: ${message}`);
    for await (const board of client.watchScores(query, { onRetry })) {
      out.result(board, () => `${describe(board)}\n`);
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
  out.result(board, describe);
}

function describeBoard(page: Board & Partial<Pick<SumPage, 'board' | 'by'>>, print: Print): string {
  const {
    game,
    board,
    mode,
    period,
    competition,
    round,
    pace,
    per,
    by,
    total,
    scores: rows,
  } = page;
  const span = competition ? `round ${round} of ${competition}` : (period ?? 'all time');
  const title = [game, board, mode, span, pace].filter(Boolean).join(', ');
  return `${printable(title)}: ${counted(total, by ?? per)}\n${rowTable(rows, print)}`;
}

function describePodiums({ podiums, nextCursor }: PodiumPage, print: Print): string {
  const parts = podiums.map(
    ({ period, podium }) => `${period ?? 'all time'}\n${rowTable(podium, print)}`,
  );
  if (nextCursor) parts.push(`For older ones, add --cursor ${nextCursor}`);
  return parts.join('\n\n') || 'No period has a podium.';
}

function describePlayer({ name, team, games, sums }: PlayerPage, printerOf: PrinterOf): string {
  const rows = Object.entries(games).flatMap(([game, windows]) =>
    Object.entries(windows).flatMap(([window, at]) =>
      at ? [[game, window, at.rank, at.total, printerOf({ game })(at.best.score), at.best.id]] : [],
    ),
  );
  const summed = sums?.map((at) => [
    at.board,
    at.rank,
    at.total,
    printerOf(at)(at.exactScore ?? at.score),
    at.team,
  ]);
  return [
    printable(team ? `${name}, of ${team}` : name),
    table(['game', 'window', 'rank', 'of', 'score', 'run'], rows),
    ...(summed ? ['', table(['board', 'rank', 'of', 'score', 'team'], summed)] : []),
  ].join('\n');
}

export function summedBoardTable({ boards }: SummedBoardList): string {
  if (boards.length === 0) return 'There is no summed board.';
  const rows = boards.map(({ slug, game, modes, score, by, teamBest, from, to, name }) => {
    return [
      slug,
      game,
      modes?.length,
      score,
      teamBest ? `team's best ${teamBest}` : by,
      from,
      to,
      name,
    ];
  });
  return table(['slug', 'game', 'modes', 'score', 'by', 'from', 'to', 'name'], rows);
}
