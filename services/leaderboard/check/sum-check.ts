import { Injectable } from '@nestjs/common';
import { ModuleRef } from '@nestjs/core';
import { CHECK_LIMITS, WINDOWS } from '#contracts';
import type {
  BoardDifference,
  BoardScope,
  BoardTerms,
  Check,
  CheckedRow,
  SumRow,
} from '#contracts';
import type { FoundBoard } from '../boards/kind';
import { nextSlice } from '../index/index';
import type { Projection } from '../projections/projection';
import { Projector } from '../projections/projector';
import type { Rankings } from '../projections/rankings';
import { tally } from './full-check';
import { SummedLog, type SumFilter, type SummedRow } from './summed-log';

type Row = Omit<SummedRow, 'filter'>;

/** A served board as it was at one position. Past its last row there is nothing. */
type Frozen = (offset: number) => Row | undefined;

/** Compares each summed board with the log, both as of one position, so that no row is left out. */
@Injectable()
export class SumCheck {
  constructor(
    private readonly log: SummedLog,
    private readonly modules: ModuleRef,
  ) {}

  async compare(report: Check, signal: AbortSignal): Promise<void> {
    const projector = this.modules.get(Projector, { strict: false });
    for (const { position, terms } of await this.log.defined()) {
      if ((report.game ?? terms.game) !== terms.game) continue;
      const isDeleted = async (): Promise<boolean> =>
        !(await this.log.defined()).some((each) => each.position === position);
      for (let isDone = false; !isDone;) {
        const projection = await projector.fresh();
        const { facts } = projection.rankings;
        const erased = facts.erased.size;
        const compared = await this.compareBoard(terms, projection, report, signal).catch(
          async (error: unknown) => {
            if (!(await isDeleted())) throw error;
            return [];
          },
        );
        // An erasure reaches back to every position, so a difference may come from one that followed.
        const isSound = (await projector.fresh()) === projection && facts.erased.size === erased;
        isDone = isSound || !compared.some(Boolean);
        if (isDone && !(await isDeleted()))
          for (const each of compared) tally(report, 'boards', each);
      }
    }
  }

  /** Gives the first difference under each filter, if there is one. */
  private async compareBoard(
    terms: BoardTerms,
    projection: Projection,
    report: Check,
    signal: AbortSignal,
  ): Promise<(BoardDifference | undefined)[]> {
    const { rankings } = projection;
    await rankings.sums.built();
    const served = servedBoards(terms, rankings, Date.parse(report.startedAt));
    const boards = served.map(({ board }) => board);
    const { position, frozen } = await freezeTogether(boards, projection, signal);

    const differences: (BoardDifference | undefined)[] = served.map(() => undefined);
    const compared = served.map(() => 0);
    const expect = (filter: number, expected?: Row): void => {
      const found = frozen[filter](compared[filter]++);
      if (differences[filter] || textOf(expected) === textOf(found)) return;
      const { kind, title } = served[filter];
      const board = `board ${terms.slug}, ${kind === 'all' ? 'all time' : `${kind} ${title}`}`;
      const [place, rows] = [compared[filter], { expected: shown(expected), found: shown(found) }];
      differences[filter] = { board, place, ...rows };
    };
    const filters = served.map(({ kind, title }) => ({ kind, title }));
    await this.log.addUp(terms, { filters, position, signal }, (rows) => {
      for (const row of rows) expect(row.filter, row);
      report.rows += rows.length;
    });
    served.forEach((_, filter) => expect(filter));
    return differences;
  }
}

/** In each current period, live, and in the countries and teams of the latest runs. */
function servedBoards(
  { slug, by }: BoardTerms,
  rankings: Rankings,
  now: number,
): (SumFilter & { board: FoundBoard })[] {
  const { facts, ordinary } = rankings;
  const find = (scope: Partial<BoardScope>): FoundBoard => {
    const found = rankings.find({ board: slug, window: 'all', ...scope }, now);
    if (found.ok) return found.value;
    throw new Error(`a board that the log has was refused: ${found.reason}`);
  };
  const latest = (kind: 'country' | 'team', titleOf: (row: number) => string | 0) => {
    const titles = new Set<string>();
    const oldest = Math.max(0, ordinary.runs.count - CHECK_LIMITS.rowsPerRead);
    for (let row = ordinary.runs.count; row > oldest; row--) titles.add(titleOf(row) || '');
    const chosen = [...titles].filter(Boolean).slice(0, CHECK_LIMITS.summedFilters);
    return chosen.map((title) => ({ kind, title, board: find({ [kind]: title }) }));
  };
  const { player, team } = ordinary.runs;
  return [
    ...WINDOWS.map((kind) => {
      const board = find({ window: kind });
      return { kind, title: board.period?.name ?? kind, board };
    }),
    { kind: 'pace', title: 'live', board: find({ pace: 'live' }) },
    ...latest('country', (row) => {
      const code = facts.countryOf(player[row]);
      return code && String.fromCharCode(code >> 8, code & 255);
    }),
    ...(by === 'player' ? latest('team', (row) => team[row] && facts.teams.keyOf(team[row])) : []),
  ];
}

/** A board that is up to date is read at once, so a second try nearly always finds them all at one position. */
async function freezeTogether(
  boards: FoundBoard[],
  projection: Projection,
  signal: AbortSignal,
): Promise<{ position: number; frozen: Frozen[] }> {
  const { runs } = projection.rankings.ordinary;
  for (; ; await nextSlice()) {
    signal.throwIfAborted();
    const { position } = projection;
    const freeze = (board: FoundBoard): Promise<Frozen | undefined> =>
      board.read((live) => {
        if (projection.position !== position || projection.subscription.isHandling)
          return undefined;
        const [view, rows] = [live.frozen!(), live.rows.player.copy()];
        const lastRuns = live.rows.player.order.rows.position.slice();
        return (offset) => {
          const row = rows[offset];
          if (!row) return undefined;
          const { exactScore, score, members = null } = JSON.parse(view.print(row, 0)) as SumRow;
          const runId = runs.runIdOf(runs.rowAt(lastRuns[row]));
          return { owner: view.playerOf(row), score: exactScore ?? String(score), members, runId };
        };
      });
    const frozen = await Promise.all(boards.map(freeze));
    if (frozen.every((each) => each !== undefined)) return { position, frozen };
  }
}

const textOf = (row?: Row): string | undefined =>
  row && `${row.runId} ${row.score} ${row.members} ${row.owner}`;

function shown(row?: Row): CheckedRow | null {
  if (!row) return null;
  const name = row.members ? `${row.owner}, with ${row.members}` : row.owner;
  return { runId: row.runId, score: Number(row.score), name };
}
