import type { SummedBy } from '#contracts';
import type { RankIndex } from '../../index/index';
import type { View } from '../kind';
import type { RunBoards } from '../runs/run-boards';
import type { Sums } from './sums';

export interface Viewed {
  boards: RunBoards;
  by: SummedBy;
  sums: Sums;
  /** For a board of friends. Their `globalRank` comes from the standings of `sums`. */
  friends?: RankIndex;
  /** Whose rank is meant on a board of teams. By default that of the player's team. */
  team?: string;
}

/** A player is named as in the row of their last counted run. */
export function viewOfSums(viewed: Viewed, rows = viewed.sums.standings.rows): View {
  const { boards, by, sums, friends, team } = viewed;
  const { facts, runs } = boards;
  const everyone = sums.standings;
  const index = friends ?? everyone.index;
  const lastRun = (row: number): number => runs.rowAt(rows.position[row]);
  const teamOf = (row: number): string => facts.teams.keyOf(rows.team[row]);
  const rankOf = (row: number | undefined): number | null =>
    row && everyone.rows.position[row]
      ? everyone.index.countAhead(everyone.rows.keyOf(row)) + 1
      : null;

  const shared = {
    rows: { run: index, player: index },
    frozen: () => viewOfSums(viewed, rows.copy()),
    keyOf: (row: number) => rows.keyOf(row),
  };
  const ranksOf = (rank: number, row: number): string => {
    const globalRank = friends && rankOf(row);
    return globalRank ? `"rank":${rank},"globalRank":${globalRank}` : `"rank":${rank}`;
  };
  const scoreOf = (row: number): string => {
    const sum = rows.valueAt(row);
    return `"score":${sum}${Number.isSafeInteger(rows.score[row]) ? '' : `,"exactScore":"${sum}"`}`;
  };
  if (by === 'player') {
    return {
      rankOf: (key) => rankOf(sums.rowsOf(facts.players.find(key))[0]),
      nameWith: (text, row) => facts.nameWith(text, rows.player[row]),
      playerOf: (row) => facts.players.keyOf(rows.player[row]),
      print: (row, rank) => `{${ranksOf(rank, row)},${boards.whoOf(lastRun(row))},${scoreOf(row)}}`,
      ...shared,
    };
  }
  return {
    rankOf: (key) =>
      rankOf(
        everyone.rowOfTeam(team ? facts.teams.find(team) : facts.teamOf(facts.players.find(key))),
      ),
    nameWith: (_, row) => teamOf(row),
    playerOf: teamOf,
    print: (row, rank) =>
      `{${ranksOf(rank, row)},"team":${JSON.stringify(teamOf(row))},${scoreOf(row)},"members":${rows.members[row]}}`,
    ...shared,
  };
}
