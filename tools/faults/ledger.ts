import type { Poison } from './poison';

/** One finish that the load sent. Nothing in it but the id comes from the server. */
export interface Sent {
  runId: string;
  game: string;
  name: string;
  score: number;
  tieBreak: number;
  poison?: Poison;
  /** False means unknown: the run may have been stored or not. */
  acknowledged: boolean;
  /** What a 201 said. */
  answeredScore?: number;
}

/** A request that was not answered as the API promises, whatever is down. */
export interface Breach {
  kind: 'serverError' | 'late' | 'badAnswer';
  detail: string;
}

/** The load's own record, against which the server is judged. */
export class Ledger {
  readonly runs = new Map<string, Sent>();
  readonly breaches: Breach[] = [];
  /** Requests by how they ended, such as `finish 503 unavailable`. */
  readonly answers: Record<string, number> = {};
  acknowledged = 0;

  acknowledge(run: Sent): void {
    run.acknowledged = true;
    this.acknowledged++;
  }

  count(answer: string): void {
    this.answers[answer] = (this.answers[answer] ?? 0) + 1;
  }
}
