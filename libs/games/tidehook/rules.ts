import type { Outcome, Parsed, Play, Rules } from '../game';
import { findUnknownField, quote, reject, unwrap } from '../input';
import { lastTimeMs } from '../log-scanner';
import { HOLD, START } from './actions';
import { Engine } from './engine';
import { type ActionList, readActions, readLog, ticksToMs, timeline } from './log';
import { stageNumberAt } from './stages';
import { stepping } from './stepping';

const FIELDS = ['actions', 'log', 'durationMs'];

function parse(fields: Record<string, unknown>): Parsed<Play> {
  const unknown = findUnknownField(fields, FIELDS);
  if (unknown !== undefined) {
    const reason = `Unknown field ${quote(unknown)}: a Tidehook finish takes name, and actions or log.`;
    return reject('invalid_request', reason);
  }
  // Clients in many languages send an unset field as null.
  const actions = fields.actions ?? undefined;
  const log = fields.log ?? undefined;
  if ((actions === undefined) === (log === undefined)) {
    return reject('invalid_request', 'Send exactly one of actions and log.');
  }
  if (log === undefined) {
    if (!Array.isArray(actions)) return reject('invalid_request', 'actions must be a list.');
    const read = readActions(actions);
    return read.ok ? playOf('actions', read.value) : read;
  }
  if (typeof log !== 'string') return reject('invalid_request', 'log must be a string.');
  const read = readLog(log);
  return read.ok ? playOf('log', read.value.list, read.value.canonical ? log : undefined) : read;
}

function playOf(field: string, list: ActionList, canonicalLog?: string): Parsed<Play> {
  if (!list.actions.includes(START)) return reject('invalid_log', `${field} has no start.`);
  const { durationMs } = list;
  return { ok: true, value: canonicalLog ? { log: canonicalLog, durationMs } : list.toPlay() };
}

/** The engine as a play leaves it, and how many actions its status refused. */
export function simulate(seed: number, play: Play): { engine: Engine; ignoredActions: number } {
  const { list, canonical } = unwrap(readLog(play.log));
  if (!canonical || !list.actions.includes(START)) throw new Error('The play is not canonical.');
  const engine = new Engine(seed);
  let ignoredActions = 0;
  for (let index = 0; index < list.actions.length; index++) {
    const action = list.actions[index];
    let left = list.counts[index];
    if (action.type === 'tick') left = playTicks(engine, action === HOLD, left);
    else if (engine.act(action)) left = 0;
    ignoredActions += left;
  }
  return { engine, ignoredActions };
}

/** Returns how many of the ticks were refused. */
function playTicks(engine: Engine, hold: boolean, count: number): number {
  while (count > 0 && engine.step(hold)) count--;
  return count;
}

function replay(seed: number, play: Play): Outcome {
  const { engine, ignoredActions } = simulate(seed, play);
  const ticks = engine.tick;
  const height = Math.floor(engine.bestHeight);
  const stage = stageNumberAt(engine.bestHeight);
  return {
    score: engine.score,
    tieBreak: height,
    durationMs: ticksToMs(ticks),
    result: { ticks, height, stage, ignoredActions },
    row: { height, stage, ticks },
  };
}

function gameTimeMs(prefix: string): number {
  return lastTimeMs(timeline(prefix));
}

/** Rules version 1. It raises no flags: the game has no real-time clock to cheat. */
export const rules: Rules<Outcome> = {
  parse,
  replay,
  flags: () => [],
  gameTimeMs,
  timeline,
  stepping,
};
