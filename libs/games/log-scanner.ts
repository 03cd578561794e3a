import type { Rejection, TimedEntry } from './game';
import { quote, reject } from './input';

/** The `amount` of an entry that has no digits. */
export const NO_AMOUNT = -1;

const ZERO = 48;
const NINE = 57;
const LOWER_A = 97;
const LOWER_Z = 122;

/**
 * Walks a log whose entries are one code character and then a number in lowercase base 36.
 * It skips white space around the log, and allocates nothing per entry.
 */
export class LogScanner {
  /** The current entry's character code. */
  code = 0;
  /** Inexact beyond 2^53, and may reach Infinity: compare it with a limit before use. */
  amount = NO_AMOUNT;
  /** False once white space or a leading zero has been seen. */
  canonical: boolean;
  private start = 0;
  private position: number;
  private readonly end: number;

  constructor(private readonly log: string) {
    this.end = log.trimEnd().length;
    this.position = log.length - log.trimStart().length;
    this.canonical = this.position === 0 && this.end === log.length;
  }

  next(): boolean {
    const { log, end, position: start } = this;
    if (start >= end) return false;
    let position = start + 1;
    let amount = 0;
    for (; position < end; position++) {
      const char = log.charCodeAt(position);
      if (char >= LOWER_A && char <= LOWER_Z) amount = amount * 36 + (char - LOWER_A + 10);
      else if (char >= ZERO && char <= NINE) amount = amount * 36 + (char - ZERO);
      else break;
    }
    if (position > start + 2 && log.charCodeAt(start + 1) === ZERO) this.canonical = false;
    this.code = log.charCodeAt(start);
    this.amount = position === start + 1 ? NO_AMOUNT : amount;
    this.start = start;
    this.position = position;
    return true;
  }

  /** How many characters lead up to the end of the current entry. */
  get length(): number {
    return this.position;
  }

  /** The character after the current entry. */
  peek(): string {
    return this.log.charAt(this.position);
  }

  /** Refuses the log at the current entry. Positions count characters from 0. */
  fault(problem: string): Rejection {
    const entry = quote(this.log.slice(this.start, this.position));
    return reject('invalid_log', `log: ${entry} at position ${this.start} ${problem}.`);
  }
}

/** The game time at the end of a timeline. */
export function lastTimeMs(timeline: Iterable<TimedEntry>): number {
  let atMs = 0;
  for (const entry of timeline) atMs = entry.atMs;
  return atMs;
}
