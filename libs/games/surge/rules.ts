import type { Outcome, Parsed, Play, Rules } from '../game';
import { findUnknownField, quote, reject, unwrap } from '../input';
import { lastTimeMs } from '../log-scanner';
import { MAX_DURATION_MS } from './constants';
import { Engine } from './engine';
import {
  actionOf,
  encodeLog,
  readCanonical,
  readSteps,
  type Step,
  timedActionOf,
  timeline,
  timeOf,
} from './log';

const FIELDS = ['log', 'durationMs'];

/** Allowance for a page whose clock starts a little before its ticket is stored. */
const CLOCK_SLACK_MS = 5000;
const HUMAN_PACE = { actions: 200, withinMs: 10_000 };

function isDuration(value: number): boolean {
  return Number.isInteger(value) && value >= 0 && value <= MAX_DURATION_MS;
}

function parse(fields: Record<string, unknown>): Parsed<Play> {
  const unknown = findUnknownField(fields, FIELDS);
  if (unknown !== undefined) {
    const reason = `Unknown field ${quote(unknown)}: a Surge finish takes name, log and durationMs.`;
    return reject('invalid_request', reason);
  }
  const { log } = fields;
  if (typeof log !== 'string') {
    return reject('invalid_request', 'log is required and must be a string.');
  }
  if (typeof fields.durationMs !== 'number') {
    return reject('invalid_request', 'durationMs is required and must be a number.');
  }
  // Adding 0 turns -0 into 0.
  const durationMs = Math.round(fields.durationMs) + 0;
  if (!isDuration(durationMs)) {
    return reject('invalid_request', `durationMs must be from 0 to ${MAX_DURATION_MS} (3 hours).`);
  }
  if (readCanonical(log, durationMs)) return { ok: true, value: { log, durationMs } };
  const read = readSteps(log, durationMs);
  if (!read.ok) return read;
  return { ok: true, value: { log: encodeLog(read.value.map(timedActionOf)), durationMs } };
}

/** A verifier asks for a play's flags right after its replay, so the last reading is kept. */
let lastRead: Play & { steps: readonly Step[] } = { log: '', durationMs: 0, steps: [] };

function stepsOf({ log, durationMs }: Play): readonly Step[] {
  if (durationMs === lastRead.durationMs && log === lastRead.log) return lastRead.steps;
  if (!isDuration(durationMs)) throw new Error('The play has an impossible durationMs.');
  const steps = readCanonical(log, durationMs);
  if (steps === null) {
    unwrap(readSteps(log, durationMs));
    throw new Error('The play is not in canonical form.');
  }
  lastRead = { log, durationMs, steps };
  return steps;
}

/** The engine as a play leaves it, and how many actions came after the crush. */
export function simulate(seed: number, play: Play): { engine: Engine; ignoredActions: number } {
  const steps = stepsOf(play);
  const engine = new Engine(seed);
  let played = 0;
  for (; played < steps.length; played++) {
    engine.advance(timeOf(steps[played]));
    if (engine.over) break;
    engine.perform(actionOf(steps[played]));
  }
  engine.advance(play.durationMs);
  return { engine, ignoredActions: steps.length - played };
}

function replay(seed: number, play: Play): Outcome {
  const { engine, ignoredActions } = simulate(seed, play);
  const { score, moves, merges, level, bestTile } = engine;
  return {
    score,
    tieBreak: bestTile,
    durationMs: play.durationMs,
    result: { moves, merges, level, bestTile, ignoredActions },
    row: { level, bestTile, merges },
  };
}

function flags(play: Play, ticketAgeMs: number): string[] {
  const { actions, withinMs } = HUMAN_PACE;
  const steps = stepsOf(play);
  const tooFast = steps.some(
    (step, index) => index >= actions && timeOf(step) - timeOf(steps[index - actions]) < withinMs,
  );
  const raised: string[] = [];
  if (play.durationMs > ticketAgeMs + CLOCK_SLACK_MS) raised.push('ahead-of-clock');
  if (tooFast) raised.push('superhuman-pace');
  return raised;
}

function gameTimeMs(prefix: string): number {
  return lastTimeMs(timeline(prefix));
}

/** Rules version 1. */
export const rules: Rules<Outcome> = { parse, replay, flags, gameTimeMs, timeline };
