/**
 * A server's page runs a studio's game in a sandboxed frame, and keeps the key and the outbox to
 * itself. These are all that the two say to each other.
 */
import type { Play, Replayed } from '../../games/game';
import type { Start } from '../definition';

export type ToFrame =
  | ({ type: 'play' } & Start)
  | { type: 'pause'; isPaused: boolean }
  | { type: 'end' }
  | ({ type: 'watch'; log: string } & Start)
  | { type: 'seek'; ms: number };

export type FromFrame =
  | { type: 'ready'; size: readonly [number, number] }
  | Progress
  /** The answer to `watch`. `lengthMs` is for a seek bar, and gives a turn-based run a length too. */
  | { type: 'recomputed'; outcome: Replayed; lengthMs: number }
  | { type: 'failed'; message: string };

export interface Progress {
  type: 'progress';
  play: Play;
  completedLog: string;
  score: number;
  isPaused: boolean;
  hasEnded: boolean;
}
