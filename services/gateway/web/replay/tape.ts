/** A run that can be shown at any moment of its length. */
export interface Tape {
  durationMs: number;
  /** Plays on to a later moment, with animation. */
  playTo(ms: number): void;
  /** Jumps to any moment. */
  seek(ms: number): void;
  draw(frameMs: number): void;
}
