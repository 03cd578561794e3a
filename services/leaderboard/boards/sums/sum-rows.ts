import { Order, RowTable, withRoom, type Column } from '../../index/index';

/** What some runs add up to, with the position of the last of them, which breaks ties. */
export interface Sum {
  value: bigint;
  last: number;
}

/** No run counts. Such a row is in no index. */
export const NO_SUM: Sum = { value: 0n, last: 0 };

/**
 * Rows that each stand for a sum: a player's, a player's for one team, or a team's. A sum can pass
 * 2^53, so the score is the nearest number, and the tie-break holds what that leaves over.
 */
export class SumRows extends RowTable {
  readonly order: Order;
  /** Of a player's row: whose it is, the team that it is for, if any, and their row for another team. */
  player = new Uint32Array();
  team = new Uint32Array();
  next = new Uint32Array();
  /** Of a team's row. */
  members = new Uint32Array();
  private readonly sign: bigint;

  constructor(lowerIsBetter: boolean) {
    super();
    this.order = new Order(this, lowerIsBetter);
    this.sign = lowerIsBetter ? -1n : 1n;
  }

  addRow(team: number, player = 0, next = 0): number {
    const row = this.add({ score: 0, tieBreak: 0, position: 0 });
    // Writing a zero would make its page cost memory.
    if (team) this.team[row] = team;
    if (player) this.player[row] = player;
    if (next) this.next[row] = next;
    return row;
  }

  valueAt(row: number): bigint {
    return BigInt(this.score[row]) + this.sign * BigInt(this.tieBreak[row]);
  }

  setSum(row: number, { value, last }: Sum): void {
    const score = Number(value);
    const tieBreak = Number(this.sign * (value - BigInt(score)));
    this.setKey(row, { score, tieBreak, position: last });
  }

  copy(): SumRows {
    const copy = new SumRows(this.order.lowerIsBetter);
    for (const name of ['score', 'tieBreak', 'position', 'player', 'team', 'members'] as const)
      (copy[name] as Column) = this[name].slice(0, this.count + 1);
    return copy;
  }

  override grow(length: number): void {
    super.grow(length);
    for (const name of ['player', 'team', 'next', 'members'] as const)
      this[name] = withRoom(this[name], length);
  }
}
