import type { Parsed, Play, TimedEntry } from '../game';
import { reject, unwrap } from '../input';
import { LogScanner, NO_AMOUNT } from '../log-scanner';
import { type Action, END_RUN, FREE, HOLD, readAction, START } from './actions';
import { MAX_ACTIONS, TICKS_PER_SECOND } from './constants';

const CODES = 'SHFE';
const ACTIONS = [START, HOLD, FREE, END_RUN];
const OVER_LIMIT = `over the limit of ${MAX_ACTIONS} actions`;

const ACTION_BY_CHAR = Array.from(
  { length: 128 },
  (_, char): Action | undefined => ACTIONS[CODES.indexOf(String.fromCharCode(char))],
);
const actionOf = (char: number): Action | undefined => ACTION_BY_CHAR[char];

export function ticksToMs(ticks: number): number {
  return Math.round((ticks * 1000) / TICKS_PER_SECOND);
}

/** A list of actions, in which each stretch of like ticks is one entry. */
export class ActionList {
  /** `actions[i]` comes `counts[i]` times in a row. */
  readonly actions: Action[] = [];
  readonly counts: number[] = [];
  length = 0;
  private ticks = 0;

  /** Takes only the constants of `actions.ts`, which it compares by identity. */
  push(action: Action, count = 1): void {
    const last = this.actions.length - 1;
    const isTick = action === HOLD || action === FREE;
    if (isTick && last >= 0 && this.actions[last] === action) {
      this.counts[last] += count;
    } else {
      this.actions.push(action);
      this.counts.push(count);
    }
    this.length += count;
    if (isTick) this.ticks += count;
  }

  get durationMs(): number {
    return ticksToMs(this.ticks);
  }

  toPlay(): Play {
    return { log: this.entries().join(''), durationMs: this.durationMs };
  }

  completedLog(): string {
    const entries = this.entries();
    if (this.actions.at(-1)?.type === 'tick') entries.pop();
    return entries.join('');
  }

  private entries(): string[] {
    return this.actions.map((action, index) => {
      const code = CODES[ACTIONS.indexOf(action)];
      return action.type === 'tick' ? code + this.counts[index].toString(36) : code;
    });
  }
}

/** What a whole log comes to. */
export interface LogSummary {
  ticks: number;
  hasStart: boolean;
  canonical: boolean;
}

/** Checks a log and shows `visit` each entry in turn. It expands nothing and keeps nothing. */
export function walkLog(
  log: string,
  visit?: (action: Action, count: number) => void,
): Parsed<LogSummary> {
  const scanner = new LogScanner(log);
  let length = 0;
  let ticks = 0;
  let hasStart = false;
  let joinable = false;
  let previous: Action | undefined;
  while (scanner.next()) {
    const action = actionOf(scanner.code);
    if (!action) return scanner.fault('does not begin with an action code: S, H, F or E');
    const isTick = action.type === 'tick';
    if (isTick && scanner.amount < 1) {
      return scanner.fault('needs a tick count of 1 or more, in lowercase base 36');
    }
    if (!isTick && scanner.amount !== NO_AMOUNT) return scanner.fault('takes no count');
    const count = isTick ? scanner.amount : 1;
    length += count;
    if (length > MAX_ACTIONS) return scanner.fault(`is ${OVER_LIMIT}`);
    if (isTick) ticks += count;
    hasStart ||= action.type === 'start';
    joinable ||= isTick && action === previous;
    previous = action;
    visit?.(action, count);
  }
  return { ok: true, value: { ticks, hasStart, canonical: scanner.canonical && !joinable } };
}

export function readLog(log: string): Parsed<ActionList> {
  const list = new ActionList();
  const walked = walkLog(log, (action, count) => list.push(action, count));
  return walked.ok ? { ok: true, value: list } : walked;
}

/** When each entry of a canonical log ends. Ticks before the start are refused, and take no time. */
export function* timeline(log: string): Iterable<TimedEntry> {
  const scanner = new LogScanner(log);
  let started = false;
  let ticks = 0;
  while (scanner.next()) {
    started ||= actionOf(scanner.code) === START;
    if (started) ticks += Math.max(0, scanner.amount);
    yield { length: scanner.length, atMs: ticksToMs(ticks) };
  }
}

export function readActions(values: readonly unknown[]): Parsed<ActionList> {
  if (values.length > MAX_ACTIONS) {
    return reject('invalid_log', `actions has ${values.length} entries, ${OVER_LIMIT}.`);
  }
  const list = new ActionList();
  for (let index = 0; index < values.length; index++) {
    const action = readAction(values[index]);
    if (typeof action === 'string') return reject('invalid_log', `actions[${index}]: ${action}.`);
    list.push(action);
  }
  return { ok: true, value: list };
}

/** The compact log of some actions. Throws on one outside the grammar, or on too many. */
export function encodeLog(actions: readonly Action[]): string {
  return unwrap(readActions(actions)).toPlay().log;
}

/** Expands a compact log to one action a tick. Throws on a log that is malformed or too long. */
export function decodeLog(log: string): Action[] {
  const { actions, counts } = unwrap(readLog(log));
  return actions.flatMap((action, index) => new Array<Action>(counts[index]).fill(action));
}
