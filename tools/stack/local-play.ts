/** The games as this machine has them, for the bots of the test kit and the command line. */
import type { Ticket } from '#contracts';
import {
  findRules,
  GAMES,
  type Bot,
  type Game,
  type Outcome,
  type Play,
  type Rules,
  type TimedEntry,
} from '#games';
import { leaveToProgram } from '../../libs/catalogue/program';
import { planCheckpoints, type TimedCheckpoint } from './checkpoint-plan';
import type { GivenPlay } from './kit';

/** Only a replay that hangs should run into this. */
const TIME_LIMIT_MS = 30_000;

export async function localGames(entries: readonly string[]): Promise<readonly Game[]> {
  if (entries.length === 0) return GAMES;
  // The catalogue brings Nest with it, which would slow every command's start.
  const { loadCatalogue } = await import('../../libs/catalogue/index.js');
  return (await loadCatalogue(entries)).games;
}

export function gameNamed(games: readonly Game[], slug: string): Game {
  const game = games.find((each) => each.slug === slug);
  if (game) return game;
  const slugs = games.map((each) => each.slug).join(', ');
  throw new RangeError(
    `There is no game "${slug}"; choose from ${slugs}, or add it to GAME_MODULES`,
  );
}

/** Without a name, the game's weakest. */
export function botNamed({ name: title, bots = [] }: Game, name?: string): Bot {
  const bot = name ? bots.find((each) => each.name === name) : bots[0];
  if (bot) return bot;
  if (bots.length === 0) throw new RangeError(`${title} has no bots, so its log must be given`);
  const names = bots.map((each) => each.name).join(', ');
  throw new RangeError(`There is no bot "${name}"; choose from ${names}`);
}

/** A play as a finish. A game with a clock of its own may refuse `durationMs` as an unknown field. */
export function finishOf(rules: Rules, { log, durationMs }: Play): GivenPlay {
  const whole = rules.parse({ log, durationMs });
  return !whole.ok && rules.parse({ log }).ok ? { log } : { log, durationMs };
}

// The test kit may run the rest in a worker thread, so each takes one plain object.

interface Task {
  entries: readonly string[];
  game: string;
  modeData?: unknown;
}

export async function botPlay(
  task: Task & Ticket & { bot?: string; maxActions?: number },
): Promise<GivenPlay> {
  const { entries, rulesVersion, seed, mode, modeData, params, maxActions } = task;
  const game = gameNamed(await localGames(entries), task.game);
  const play = botNamed(game, task.bot).play(seed, {
    rulesVersion,
    mode,
    modeData,
    params,
    maxActions,
  });
  return finishOf(game.rules[rulesVersion], play);
}

type Finish = Task & Ticket & { fields: object };

export async function checkpointsOf(task: Finish): Promise<TimedCheckpoint[]> {
  const game = gameNamed(await localGames(task.entries), task.game);
  const rules = game.rules[task.rulesVersion];
  if (!rules.gameTimeMs) throw new RangeError(`${game.name} has no gameTimeMs, so no live runs`);
  const parsed = rules.parse({ ...task.fields });
  if (!parsed.ok) throw new RangeError(`This play cannot be live: ${parsed.reason}`);
  if (rules.gameTimeMs !== leaveToProgram) return planCheckpoints(rules, parsed.value);

  const { outcome, timeline } = await replayApart(task, parsed.value);
  if (!timeline) throw new RangeError('This play cannot be live: its timeline is not valid');
  const { durationMs } = outcome;
  return planCheckpoints({ ...rules, timeline: () => timeline }, { ...parsed.value, durationMs });
}

/** The score that the server will give a finish with these fields. */
export async function scoreOf(task: Finish): Promise<number> {
  const { entries, game, rulesVersion, seed, fields } = task;
  const parsed = gameNamed(await localGames(entries), game).rules[rulesVersion].parse({
    ...fields,
  });
  if (!parsed.ok) throw new RangeError(`This play has no score: ${parsed.reason}`);
  const builtIn = findRules(game, rulesVersion);
  if (builtIn) return builtIn.replay(seed, parsed.value).score;
  return (await replayApart(task, parsed.value)).outcome.score;
}

async function replayApart(
  { entries, fields, ...ticket }: Finish,
  play: Play,
): Promise<{ outcome: Outcome; timeline?: TimedEntry[] }> {
  const { openEngines } = await import('../../libs/catalogue/index.js');
  const engines = await openEngines(entries, { timeLimitMs: TIME_LIMIT_MS });
  const { finding, timeline } = await engines
    .line(ticket)
    .replay({ ...ticket, ...play, ticketAgeMs: 0, wantsTimeline: true })
    .finally(() => engines.close());
  if ('outcome' in finding) return { outcome: finding.outcome, timeline };
  if ('rejected' in finding) throw new RangeError(`This play has no score: ${finding.rejected}`);
  throw withEngineFailure(new RangeError('This play has no score'), finding);
}

/** Puts what an engine threw ahead of the frames that only lead to the kit. */
export function withEngineFailure(own: Error, engine: { error?: string; stack?: string }): Error {
  const ownStack = own.stack;
  own.message += `: ${engine.error}`;
  own.stack = `${own.name}: ${own.message}\n${engine.stack ?? ownStack}`;
  return own;
}
