import type { Catalogue } from '#catalogue';
import { accept, refuse, type Answer, type BoardScope } from '#contracts';
import type { SummedBoard as Definition } from '#contracts';
import type { Change } from '../changes';
import type { ChangedPlayer } from '../facts';
import type { BoardKind, FoundBoard } from '../kind';
import { calendarOf } from '../periods';
import type { Asked } from '../runs/filters';
import type { Limits } from '../runs/ladder';
import type { RunBoards } from '../runs/run-boards';
import { SummedBoard } from './summed-board';

/** The boards that add up what the ordinary ones list. Only their definitions are stored. */
export class SummedBoards implements BoardKind {
  /** By slug, oldest first. */
  readonly definitions = new Map<string, { position: number; definition: Definition }>();
  /** Those whose game is loaded. */
  readonly all = new Map<string, SummedBoard>();
  /** They share one count, so that a board never has the revision of a deleted namesake. */
  private revisions = 0;

  constructor(
    private readonly catalogue: Catalogue,
    private readonly ordinary: RunBoards,
    private readonly limits: Limits,
  ) {
    ordinary.onMoved = (row, isListed, withAll) => {
      for (const board of this.all.values())
        if (board.note(row, isListed, withAll)) board.revision = ++this.revisions;
    };
  }

  apply({ table, action, row }: Change, players: ChangedPlayer[]): void {
    for (const player of players) for (const board of this.all.values()) board.refile(player);
    if (table !== 'summed_boards') return;
    const former = this.all.get(row.slug);
    if (former) former.isDeleted = true;
    this.all.delete(row.slug);
    this.definitions.delete(row.slug);
    if (action === 'delete') return;

    const { slug, definition } = row;
    this.definitions.set(slug, row);
    if (this.catalogue.find(definition.game))
      this.all.set(slug, new SummedBoard(definition, this.ordinary, this.limits, ++this.revisions));
  }

  find(scope: BoardScope, now: number, carried?: string): Answer<FoundBoard> | undefined {
    if (!scope.board) return undefined;
    const found = this.resolve(scope, now, carried);
    if (!found.ok) return found;
    const { board, asked } = found.value;
    const { game, rulesVersion, slug, by } = board.terms;
    return accept({
      course: { game, rulesVersion, board: slug, by },
      period: asked.period ?? null,
      per: 'player',
      carried: asked.period?.name,
      revision: () => board.revision + this.ordinary.edits,
      read: (use) => board.view(asked, use),
    });
  }

  resolve(
    { board: slug, window, period: name, pace, country, team, players }: BoardScope,
    now: number,
    carried?: string,
  ): Answer<{ board: SummedBoard; asked: Asked }> {
    const board = this.all.get(slug!);
    if (!board) {
      const game = this.definitions.get(slug!)?.definition.game;
      const why = game ? `This board’s game, ${game}, is not loaded.` : 'No board has this slug.';
      return refuse('not_found', why);
    }
    const calendar = calendarOf(this.catalogue.find(board.terms.game));
    const period = calendar.resolve(window, name ?? carried, now);
    if (!period.ok) return period;
    const today = calendar.dayOf(now);
    return accept({ board, asked: { period: period.value, today, pace, country, team, players } });
  }

  async built(): Promise<void> {
    for (const { building } of this.all.values()) await building;
  }
}
