import type { BoardTerms } from '#contracts';
import { RankIndex } from '../../index/index';
import { NO_SUM, SumRows, type Sum } from './sum-rows';

/** Ranks what follows from players' rows: those rows themselves, or their teams. */
export interface Standings {
  readonly rows: SumRows;
  readonly index: RankIndex;
  insert(member: number): void;
  remove(member: number): void;
  /** Ranks one team whose members have changed. Gives the rows that it read, or 0 if there was none. */
  advance(): number;
  /** 0 if it has never had one. */
  rowOfTeam(team: number): number;
}

export function newStandings({ by, teamBest }: BoardTerms, rows: SumRows): Standings {
  if (by === 'team') return new Teams(rows, teamBest);
  const index = new RankIndex(rows.order);
  const [insert, remove] = [index.insert.bind(index), index.remove.bind(index)];
  return { rows, index, insert, remove, advance: () => 0, rowOfTeam: () => 0 };
}

interface Team extends Sum {
  row: number;
  members: RankIndex;
  /** False once the member with the last run has gone, so that `last` may be too late. */
  hasLast: boolean;
  isStale: boolean;
}

/** A team keeps a running total, since it may have a million members. */
class Teams implements Standings {
  readonly rows: SumRows;
  readonly index: RankIndex;
  private readonly teams = new Map<number, Team>();
  private readonly stale: Team[] = [];

  constructor(
    private readonly members: SumRows,
    private readonly best: number | undefined,
  ) {
    this.rows = new SumRows(members.order.lowerIsBetter);
    this.index = new RankIndex(this.rows.order);
  }

  insert(member: number): void {
    const team = this.touch(member);
    team.members.insert(member);
    team.value += this.members.valueAt(member);
    if (this.members.position[member] < team.last) return;
    team.last = this.members.position[member];
    team.hasLast = true;
  }

  remove(member: number): void {
    const team = this.touch(member);
    team.members.remove(member);
    team.value -= this.members.valueAt(member);
    if (this.members.position[member] === team.last) team.hasLast = false;
  }

  advance(): number {
    const team = this.stale.pop();
    if (!team) return 0;
    team.isStale = false;
    const { rows, index, best } = this;
    const { row, members } = team;
    const read = best || !team.hasLast ? members.slice(0, best ?? Infinity) : undefined;
    const sum = read ? this.addUp(read) : team;
    if (!best) Object.assign(team, { last: sum.last, hasLast: true });

    // Where lower is better, a team would gain by being short of members.
    const isRanked = members.size >= (rows.order.lowerIsBetter ? best! : 1);
    if (rows.position[row]) index.remove(row);
    rows.setSum(row, isRanked ? sum : NO_SUM);
    rows.members[row] = members.size;
    if (isRanked) index.insert(row);
    return 1 + (read?.length ?? 0);
  }

  rowOfTeam(team: number): number {
    return this.teams.get(team)?.row ?? 0;
  }

  private addUp(members: number[]): Sum {
    const sum = { ...NO_SUM };
    for (const member of members) {
      sum.value += this.members.valueAt(member);
      sum.last = Math.max(sum.last, this.members.position[member]);
    }
    return sum;
  }

  private touch(member: number): Team {
    const number = this.members.team[member];
    let team = this.teams.get(number);
    if (!team) {
      const [row, members] = [this.rows.addRow(number), new RankIndex(this.members.order)];
      this.teams.set(
        number,
        (team = { row, members, value: 0n, last: 0, hasLast: true, isStale: false }),
      );
    }
    if (!team.isStale) this.stale.push(team);
    team.isStale = true;
    return team;
  }
}
