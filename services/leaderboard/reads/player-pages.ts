import { Controller } from '@nestjs/common';
import { Catalogue } from '#catalogue';
import { accept, BOARD_LIMITS, LIMITS, playerIdOf, refuse, WINDOWS } from '#contracts';
import type { BodyOf, Course, PlayerPage, ReplyOf, Row, SumPlacing, SumRow } from '#contracts';
import { Answers } from '#messaging';
import { Clock } from '#runtime';
import { printSlice, type View } from '../boards/kind';
import { calendarOf } from '../boards/periods';
import type { RunBoards } from '../boards/runs/run-boards';
import { Projector } from '../projections/projector';
import { Tables } from '../projections/tables';
import { toRow } from './run-rows';

/** What is shown of one player. */
@Controller()
export class PlayerPages {
  constructor(
    private readonly catalogue: Catalogue,
    private readonly clock: Clock,
    private readonly projector: Projector,
    private readonly tables: Tables,
  ) {}

  @Answers('leaderboard.player')
  async page(asked: BodyOf<'leaderboard.player'>): Promise<ReplyOf<'leaderboard.player'>> {
    const { player, game, mode, rulesVersion, pace, before } = asked;
    const page = { before, limit: LIMITS.recentRuns };
    const { runs: recentRuns, nextBefore } = await this.runs({ player, game, mode, ...page });
    const { facts, ordinary } = this.projector.current.rankings;
    const playerId = playerIdOf(player);
    const name = playerId
      ? facts.names.get(facts.players.find(player))
      : ((before === undefined && recentRuns[0]) || (await this.runs({ player, limit: 1 })).runs[0])
          ?.name;
    if (name === undefined || facts.bans.has(player)) {
      const reason = playerId
        ? 'No account has this id.'
        : 'No player of this name has a verified run.';
      return refuse('not_found', reason);
    }

    const games: PlayerPage['games'] = {};
    for (const { slug, modes, ...current } of this.catalogue.games) {
      if (game !== undefined && game !== slug) continue;
      const course = {
        game: slug,
        rulesVersion: rulesVersion ?? current.rulesVersion,
        mode: modes && mode,
      };
      games[slug] = await this.placings(ordinary, player, course, pace);
    }
    const own = facts.teamOf(facts.players.find(player));
    const team = own ? facts.teams.keyOf(own) : undefined;
    const sums = await this.sums(player, game);
    const nextCursor = nextBefore?.toString();
    return accept({
      name: facts.nameFilter.shown(player, name),
      playerId,
      team,
      games,
      sums,
      recentRuns,
      nextCursor,
    });
  }

  @Answers('leaderboard.player-runs')
  async runs(
    asked: BodyOf<'leaderboard.player-runs'>,
  ): Promise<ReplyOf<'leaderboard.player-runs'>> {
    const { player, game, mode, before, limit } = asked;
    await this.projector.freshTables();
    // A range of one player, and an order by player, leave Postgres only the index by player. Given
    // an equality, it looks for the runs of a player who has many by going back through everyone's.
    const own = { player: { gte: player, lte: player }, position: { lt: before } };
    const found = await this.tables.query(({ run }) =>
      run.findMany({
        where: { ...own, game, mode, status: 'verified', disqualified: false },
        orderBy: [{ player: 'desc' }, { position: 'desc' }],
        take: limit + 1,
      }),
    );
    // Another replica may have moved the tables on, and memory must rank every run that was read.
    const { facts, ordinary, rounds } = (await this.projector.fresh()).rankings;
    const runs = found.slice(0, limit).map((run) => ({
      ...{ game: run.game, mode: run.mode ?? undefined, rulesVersion: run.rulesVersion },
      ...{ competition: run.competition ?? undefined, round: run.round ?? undefined },
      pace: (run.sharedSeed ? rounds : ordinary).paceOfRun(Number(run.position)),
      ...toRow(run, ordinary.rankOfRun(Number(run.position)), facts.nameFilter),
    }));
    return { runs, nextBefore: found.length > limit ? Number(found[limit - 1].position) : null };
  }

  @Answers('leaderboard.bests')
  async bests(asked: BodyOf<'leaderboard.bests'>): Promise<ReplyOf<'leaderboard.bests'>> {
    const { player, game, rulesVersion } = asked;
    const { ordinary, facts } = (await this.projector.fresh()).rankings;
    // A game may have any number of modes, so they are found from the player's runs.
    const played = new Set<string | undefined>();
    for (const row of ordinary.runs.rowsOf(facts.players.find(player))) {
      const { course } = ordinary.ladders.all[ordinary.runs.ladder[row]];
      if (course.game === game) played.add(course.mode);
    }
    const own = this.catalogue.find(game)?.modes?.filter((mode) => played.has(mode)) ?? [];
    const modes = [...new Set([...own, ...[...played].sort()])];
    const bests: ReplyOf<'leaderboard.bests'>['bests'] = [];
    let next = asked.from;
    while (next < modes.length && bests.length < BOARD_LIMITS.bestsPerReply) {
      const mode = modes[next++];
      const { allTime } = ordinary.ladders.find({ game, rulesVersion, mode });
      const placing = placingOf(ordinary.viewOf(allTime), player);
      if (placing) bests.push({ mode: mode ?? null, ...placing });
    }
    return { bests, next: next < modes.length ? next : null };
  }

  /** A board that is being built is left out. */
  private async sums(player: string, game?: string): Promise<SumPlacing[] | undefined> {
    const placings: SumPlacing[] = [];
    for (const [slug, board] of this.projector.current.rankings.sums.all) {
      if (board.building || (game ?? board.terms.game) !== board.terms.game) continue;
      const placing = await board.view({ today: 0 }, (view) => placingOf<SumRow>(view, player));
      if (placing) placings.push({ board: slug, total: placing.total, ...placing.best });
    }
    return placings.length > 0 ? placings : undefined;
  }

  private async placings(
    boards: RunBoards,
    player: string,
    course: Course,
    pace: 'live' | undefined,
  ): Promise<PlayerPage['games'][string]> {
    const now = this.clock.now();
    const placings: PlayerPage['games'][string] = { all: null, day: null, week: null, month: null };
    // No board is built for a player who cannot be on it.
    if (!boards.viewOf(boards.ladders.find(course).allTime).rankOf(player)) return placings;
    const calendar = calendarOf(this.catalogue.find(course.game));
    for (const window of WINDOWS) {
      const period = window === 'all' ? null : calendar.periodAround(window, calendar.dayOf(now));
      const board = boards.boardOf(course, period, { pace }, now);
      const placing = await board.read((view) => placingOf(view, player));
      placings[window] = placing && { period: period?.name ?? null, ...placing };
    }
    return placings;
  }
}

function placingOf<Best = Row>(
  view: View,
  player: string,
): { rank: number; total: number; best: Best } | null {
  const rank = view.rankOf(player);
  if (!rank) return null;
  const [best] = printSlice(view, 'player', rank - 1, rank);
  return { rank, total: view.rows.player.size, best: JSON.parse(best) as Best };
}
