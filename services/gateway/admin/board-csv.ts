import { stringify, type Options } from 'csv-stringify/sync';
import { LIMITS, type Board, type BoardQuery, type Document } from '#contracts';
import type { Bus } from '#messaging';
import { requireGame } from '../catalogue';
import { unwrap } from '../http/refused';

const FOR_SPREADSHEETS: Options = {
  escape_formulas: true,
  record_delimiter: 'windows',
  // Where the list separator is a semicolon, one in a name would start a new cell.
  quoted_match: ';',
};

/** A whole board, page by page. It goes round the cache, which it would only flush. */
export async function* exportBoard(bus: Bus, first: BoardQuery): AsyncGenerator<string> {
  const { rowFields } = requireGame(first.game);
  const columns = ['rank', 'name', 'score', ...rowFields, 'durationMs', 'createdAt', 'flags', 'id'];
  let query = { ...first, limit: LIMITS.pageRows };
  for (let header = true; ; header = false) {
    const [answer] = await bus.request('leaderboard.boards', [query]);
    const board = JSON.parse((unwrap(answer) as Document).json) as Board;
    const rows = board.scores.map((row) => ({ ...row, flags: row.flags.join(' ') }));
    // Without a byte order mark, Excel does not read the file as UTF-8.
    yield stringify(rows, { ...FOR_SPREADSHEETS, columns, header, bom: header });
    if (board.nextCursor === null) return;
    // The period is pinned, in case the current one ends during the export.
    query = { ...query, period: board.period ?? undefined, cursor: board.nextCursor };
  }
}
