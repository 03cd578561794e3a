/** Somebody whom the load plays, as the server should know them by now. */
export interface Player {
  name: string;
  /** A guest account has these two. */
  playerId?: string;
  token?: string;
  /** It is set before their first run, and kept. */
  team?: string;
  banned?: boolean;
  erased?: boolean;
}

/** One finish that the load sent. Nothing in it but the ids comes from the server. */
export interface Sent {
  runId: string;
  game: string;
  mode?: string;
  player: Player;
  /** How it must end, moderation apart. An `unlisted` run is verified and on no board. */
  due: 'listed' | 'unlisted' | 'rejected' | 'failed';
  score: number;
  tieBreak: number;
  disqualified?: boolean;
  /** It is an entry that is on its round's board only. */
  sharedSeed?: boolean;
  /** What the receipts that went with it show, if it had any. */
  receipts?: 'sound' | 'rewound';
  /** The run whose log it has. */
  copiedFrom?: string;
  /** False means unknown: the run may have been stored or not. */
  acknowledged: boolean;
  /** What a 201 said. */
  answeredScore?: number;
}

/** A guest in a round, with what they were told when they entered. */
export interface Entrant {
  playerId: string;
  /** The run ids of their tickets. */
  tickets: string[];
  /** The error codes of their other entries. */
  refusals: string[];
}

/** The only round of a competition that the load made. */
export interface Round {
  competition: string;
  attempts: number;
  /** It is a manual round that no admin has made final. */
  held: boolean;
  entrants: Entrant[];
}

/** A request that was not answered as the API promises, whatever is down. */
export interface Breach {
  kind: 'serverError' | 'late' | 'badAnswer' | 'stale' | 'backwards';
  detail: string;
}

/** Tells an account from an anonymous player of the same name. */
export const playerOf = ({ player }: Sent): string => player.playerId ?? player.name;

/** The load's own record, against which the server is judged. */
export class Ledger {
  readonly runs = new Map<string, Sent>();
  readonly guests: Player[] = [];
  readonly rounds: Round[] = [];
  /** How many events each moderator's act must have left, by its reason, which no other has. */
  readonly acts = new Map<string, number>();
  /** Names, and reasons about players, that an erasure must have removed. */
  readonly erasedTexts: string[] = [];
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

  /** Notes a breach unless the promise holds. */
  expect(holds: boolean, kind: Breach['kind'], detail: string): void {
    if (!holds) this.breaches.push({ kind, detail: `${new Date().toISOString()} ${detail}` });
  }
}
