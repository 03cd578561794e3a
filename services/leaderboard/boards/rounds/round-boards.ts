import { createHash } from 'node:crypto';
import { accept, BOARD_LIMITS, refuse } from '#contracts';
import type { Answer, BoardScope, Course, RoundRef, RoundStandings } from '#contracts';
import { nextSlice } from '../../index/index';
import type { Change, CompetitionStep, Entered } from '../changes';
import type { ChangedPlayer } from '../facts';
import type { FoundBoard } from '../kind';
import type { Ladder } from '../runs/ladder';
import { RankedRuns } from '../runs/ranked-runs';

type RoundCourse = Course & RoundRef;
type Summary = Omit<RoundStandings, 'asOf'>;

interface Competition {
  terms: Extract<CompetitionStep, { step: 'terms' }>['terms'];
  opened: Map<number, RoundCourse>;
  /** The last round that opened, or the first until then. */
  current: number;
  /** The rounds that wait for an admin. */
  held: Set<number>;
}

/** The boards of competitions' rounds: each player's best entry, for all time. */
export class RoundBoards extends RankedRuns {
  protected readonly per = 'player';
  private readonly competitions = new Map<string, Competition>();
  /** All final rounds are asked for after each act of moderation, and few will have changed. */
  private readonly summaries = new Map<Ladder, { revision: number; summary: Promise<Summary> }>();

  courseOf({
    game,
    rulesVersion,
    mode,
    competition,
    round,
    unplaced,
  }: Entered): Course | undefined {
    return competition && !unplaced ? { game, rulesVersion, mode, competition, round } : undefined;
  }

  override apply(change: Change, players: ChangedPlayer[]): void | Promise<void> {
    if (change.table === 'competition_changes') this.follow(change.row.change);
    return super.apply(change, players);
  }

  find(scope: BoardScope, now: number, carried?: string): Answer<FoundBoard> | undefined {
    if (!scope.competition) return undefined;
    const found = this.roundOf(scope.competition, scope.round ?? (Number(carried) || undefined));
    if (!found.ok) return found;
    const board = this.boardOf(found.value, null, scope, now);
    return accept(Object.assign(board, { per: this.per, carried: String(found.value.round) }));
  }

  /** A round that has not opened is given the course that it would have today. */
  roundOf(competition: string, asked?: number): Answer<RoundCourse> {
    const known = this.competitions.get(competition);
    if (!known) return refuse('not_found', 'No competition has this slug.');
    const { terms, opened, current } = known;
    const round = asked ?? current;
    if (round > 1 && !terms.repeats) return refuse('not_found', 'This competition has one round.');
    const game = this.catalogue.find(terms.game);
    if (!game) return refuse('not_found', `This competition’s game, ${terms.game}, is not loaded.`);

    const mode = terms.modes?.[(round - 1) % terms.modes.length];
    const { slug, rulesVersion } = game;
    return accept(opened.get(round) ?? { game: slug, rulesVersion, mode, competition, round });
  }

  heldRounds(): RoundCourse[] {
    return [...this.competitions.values()].flatMap(({ held, opened }) =>
      [...held].flatMap((round) => opened.get(round) ?? []),
    );
  }

  summaryOf(course: Course): Promise<Summary> {
    const ladder = this.ladders.find(course);
    if (this.summaries.get(ladder)?.revision !== ladder.revision)
      this.summaries.set(ladder, { revision: ladder.revision, summary: this.summarize(ladder) });
    return this.summaries.get(ladder)!.summary;
  }

  /** The board is copied at once and hashed in slices, so it may change meanwhile. */
  private async summarize({ allTime }: Ladder): Promise<Summary> {
    const { digestRows, declaredRows } = BOARD_LIMITS;
    const rows = allTime.player.slice(0, Infinity);
    const scores = rows.map((row) => this.runs.score[row]);
    const slice = (start: number, count: number): Summary['top'] =>
      rows
        .slice(start, start + count)
        .map((row, offset) => ({ runId: this.runs.runIdOf(row), score: scores[start + offset] }));

    const hash = createHash('sha256');
    for (let start = 0; start < rows.length; start += digestRows) {
      await nextSlice();
      const lines = slice(start, digestRows).map(({ runId, score }) => `${runId} ${score}\n`);
      hash.update(lines.join(''));
    }
    return { total: rows.length, digest: hash.digest('hex'), top: slice(0, declaredRows) };
  }

  private follow(change: CompetitionStep): void {
    const known = this.competitions.get(change.competition)!;
    switch (change.step) {
      // Terms change only before the first round opens.
      case 'terms': {
        const rounds = { opened: new Map(), current: 1, held: new Set<number>() };
        return void this.competitions.set(change.competition, { terms: change.terms, ...rounds });
      }
      case 'opened':
        known.current = Math.max(known.current, change.course.round);
        return void known.opened.set(change.course.round, change.course);
      case 'held':
        return void known.held.add(change.round);
      case 'final':
        return void known.held.delete(change.round);
      case 'cancelled':
        return known.held.clear();
    }
  }
}
