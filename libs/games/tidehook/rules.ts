import type { Outcome, Parsed, Play, Rules } from '../game';
import { findUnknownField, quote, reject, unwrap } from '../input';
import { lastTimeMs } from '../log-scanner';
import { START } from './actions';
import { Engine } from './engine';
import { type ActionList, readActions, readLog, ticksToMs, timeline, walkLog } from './log';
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
  const walked = walkLog(log);
  if (!walked.ok) return walked;
  const { ticks, hasStart, canonical } = walked.value;
  if (!hasStart || !canonical) return playOf('log', unwrap(readLog(log)));
  return { ok: true, value: { log, durationMs: ticksToMs(ticks) } };
}

function playOf(field: string, list: ActionList): Parsed<Play> {
  if (!list.actions.includes(START)) return reject('invalid_log', `${field} has no start.`);
  return { ok: true, value: list.toPlay() };
}

/** The engine as a play leaves it, and how many actions its status refused. */
export function simulate(seed: number, play: Play): { engine: Engine; ignoredActions: number } {
  const engine = new Engine(seed);
  let ignoredActions = 0;
  const walked = walkLog(play.log, (action, count) => {
    if (action.type === 'tick') ignoredActions += count - engine.play(action.hold, count);
    else if (!engine.act(action)) ignoredActions++;
  });
  const { canonical, hasStart } = unwrap(walked);
  if (!canonical || !hasStart) throw new Error('The play is not canonical.');
  return { engine, ignoredActions };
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
