/** The JSON lines that a manifest's game exchanges with a verifier, as a program or as WebAssembly. */
import { ENGINE_LIMITS, GAME_LIMITS, PROGRAM_LIMITS, type EngineInput } from '#contracts';
import { isRecord, type TimedEntry } from '#games';
import { withTiming } from '../live/timing';
import type { EngineOrder, TimedFinding } from './engine';
import { checkedFinding, rejection } from './finding';

export type Answer = Record<string, unknown>;

/** In ASCII, so that it reads the same whichever encoding the program takes its input to have. */
export function jobLine(id: string, input: EngineInput): string {
  const { seed, mode = null, log, modeData, params } = input;
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const json = JSON.stringify({ id, seed, mode, log, modeData, params });
  return `${json.replace(/[\u007f-\uffff]/g, escape)}\n`;
}

/** More output than this without an answer is a flood. */
export function outputLimit(log: string): number {
  return ENGINE_LIMITS.outputBytesPerRun + PROGRAM_LIMITS.timelineEntryBytes * log.length;
}

/** Gives a function that takes text in pieces, and passes on each whole line. */
export function byLines(take: (line: string) => unknown): (text: string) => void {
  let unfinished = '';
  return (text) => {
    const lines = text.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop()!;
    lines.forEach((line) => take(line));
  };
}

/** The end of a program's other output, which is a failed run's stack. */
export function tailWith(tail: string, line: string): string {
  return line.trim() ? `${tail}${line}\n`.slice(-GAME_LIMITS.stackLength) : tail;
}

export function answerIn(line: string, id: string): Answer | undefined {
  if (!line.includes(id)) return undefined;
  try {
    // A banner that lacks its line break, or a byte order mark, may stand before the object.
    const answer: unknown = JSON.parse(line.slice(line.indexOf('{')));
    return isRecord(answer) && answer.id === id ? answer : undefined;
  } catch {
    return undefined;
  }
}

export function judgeAnswer(answer: Answer, order: EngineOrder): Omit<TimedFinding, 'seconds'> {
  // A program may print both members every time, with the error null or empty.
  if (answer.error || (answer.error === '' && answer.score === undefined)) {
    return { finding: rejection(answer.error) };
  }
  const finding = checkedFinding(answer, answer.flags ?? [], order.durationMs);
  if (!('outcome' in finding) || !(order.sightings || order.wantsTimeline)) return { finding };
  const timeline = timelineIn(answer.timeline, order.log);
  if (order.wantsTimeline) return { finding, timeline };
  if (!timeline) return { finding: { timing: 'unsupported', ...finding } };
  // The finish's own `durationMs` is only the player's word.
  const { durationMs } = finding.outcome;
  return { finding: withTiming(finding, { ...order, durationMs }, { timeline: () => timeline }) };
}

/** Undefined unless it lists `[length, atMs]` within the log, and neither ever goes back. */
function timelineIn(given: unknown, log: string): TimedEntry[] | undefined {
  if (!Array.isArray(given)) return undefined;
  const entries: TimedEntry[] = [];
  let last = { length: 0, atMs: 0 };
  for (const pair of given) {
    if (!Array.isArray(pair) || pair.length !== 2) return undefined;
    const [length, atMs] = pair;
    if (!Number.isInteger(length) || length < last.length || length > log.length) return undefined;
    if (!Number.isFinite(atMs) || atMs < last.atMs) return undefined;
    entries.push((last = { length, atMs }));
  }
  return entries;
}
