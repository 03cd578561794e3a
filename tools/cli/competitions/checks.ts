/** What an audit holds a round to. Each check gives what is wrong, or undefined. */
import { hash } from 'node:crypto';
import type { AdminReplay, Competition, Row, Winner } from '#contracts';
import type { Outcome } from '#games';
import { counted } from '../output';

type Fault = string | undefined;

/** A row, with the tie-break that this machine's replay gave it. */
export type ReplayedRow = Row & { tieBreak: number };

export const rowName = ({ rank, id }: Row): string => `rank ${rank} (run ${id})`;

const linesOf = (rows: Winner[]): string =>
  rows.map(({ runId, score }) => `${runId} ${score}\n`).join('');

/** `noted` is the commitment as the auditor saw it before the round. */
export function checkCommitment(round: Competition, noted: string | undefined): Fault {
  const { seed, seedCommitment, revealedSeed, salt } = round;
  if (noted !== undefined && noted !== seedCommitment) {
    return `its commitment is ${seedCommitment ?? 'missing'}, not the one that was noted`;
  }
  if (seed === 'per-run' && seedCommitment === undefined) return undefined;
  if (hash('sha256', `${revealedSeed}:${salt}`) === seedCommitment) return undefined;
  return 'the revealed seed and salt do not match the commitment';
}

export function checkCourse(round: Competition, row: Row, replay: AdminReplay): Fault {
  const { game, mode, rulesVersion, revealedSeed: seed = replay.seed } = round;
  const expected = { game, mode, rulesVersion, seed };
  for (const field of ['game', 'mode', 'rulesVersion', 'seed'] as const) {
    if (replay[field] === expected[field]) continue;
    return `${rowName(row)} was played with ${field} ${replay[field]}, not the round's ${expected[field]}`;
  }
  return undefined;
}

export function checkScore(row: Row, { score, listed }: Outcome): Fault {
  if (listed === false) return `the rules keep ${rowName(row)} off every board`;
  if (score === row.score) return undefined;
  return `${rowName(row)} is listed with ${row.score}, but replays to ${score}`;
}

/** Rows that tie in both stand in the log's order, which only the digest vouches for. */
export function checkOrder(rows: ReplayedRow[], lowerIsBetter: boolean): Fault {
  const sign = lowerIsBetter ? -1 : 1;
  for (let index = 1; index < rows.length; index++) {
    const [above, below] = [rows[index - 1], rows[index]];
    const lead = sign * (above.score - below.score) || above.tieBreak - below.tieBreak;
    if (lead >= 0) continue;
    const measure = above.score === below.score ? 'tie-break' : 'score';
    return `${rowName(below)} has a better ${measure} than ${rowName(above)}`;
  }
  return undefined;
}

/** The board must be the one that the round's last event declared, with one row for each player. */
export function checkStandings({ standings }: Competition, rows: Row[]): Fault {
  const declared = standings.at(-1);
  if (!declared) return 'it declares no standings';
  if (declared.total !== rows.length) {
    return `the board has ${counted(rows.length, 'row')}, but the standings declare ${declared.total}`;
  }
  const listed = rows.map(({ id, score }) => ({ runId: id, score }));
  if (hash('sha256', linesOf(listed)) !== declared.digest) {
    return "the board's rows do not match the digest of the standings";
  }
  if (!linesOf(listed).startsWith(linesOf(declared.top))) {
    return "the declared winners are not the board's first rows";
  }
  const seen = new Set<string>();
  for (const [index, row] of rows.entries()) {
    if (row.rank !== index + 1) return `${rowName(row)} stands in place ${index + 1}`;
    const player = row.playerId ?? row.id;
    if (seen.has(player)) return `${rowName(row)} is its player's second row`;
    seen.add(player);
  }
  return undefined;
}
