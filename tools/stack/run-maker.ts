import { Piscina } from 'piscina';
import type { Client } from '#client';
import { DEFAULT_GAME } from '#contracts';
import { findGame } from '#games';
import { commaSeparated } from '../../libs/runtime/setting-values';
import { builtFile } from './built-file';
import type { Controls } from './controls';
import type { PreparedRun, RunOptions, TestStack } from './kit';
import * as local from './local-play';
import { createPlayer } from './test-players';

type LocalPlay = Pick<typeof local, 'firstMode' | 'botPlay' | 'scoreOf'>;

/** Long enough that a suite's runs share a thread. An idle one does not keep the process alive. */
const IDLE_THREAD_MS = 10_000;

export function runMaker(
  client: Client,
  controls: Controls,
  env: Record<string, string | undefined>,
): Pick<TestStack, 'prepareRun' | 'playRun' | 'createPlayer'> {
  const outside = { entries: commaSeparated(env.GAME_MODULES ?? ''), runner: inWorkerThread() };
  const sourceOf = (game: string) => (findGame(game) ? { entries: [], runner: local } : outside);
  let opening: Promise<unknown> = Promise.resolve();

  async function openAndPlay(options: RunOptions = {}): Promise<Omit<PreparedRun, 'score'>> {
    const { game = DEFAULT_GAME, rulesVersion, name, seed, bot, maxActions, play } = options;
    const { entries, runner } = sourceOf(game);
    const mode = options.mode ?? (await runner.firstMode({ entries, game }));

    // One at a time, or runs that are made at once could take each other's seeds.
    const opened = opening.then(() => {
      if (seed !== undefined) controls.queueSeed(seed);
      return client.as(options.player?.token).openRun({ game, mode, rulesVersion });
    });
    opening = opened.catch(() => undefined);
    const ticket = await opened;

    const given = typeof play === 'function' ? await play(ticket) : play;
    const fields = given ?? (await runner.botPlay({ ...ticket, entries, bot, maxActions }));
    return { ticket, submission: { name, ...fields } as PreparedRun['submission'] };
  }

  return {
    async prepareRun(options) {
      const { ticket, submission } = await openAndPlay(options);
      const { entries, runner } = sourceOf(ticket.game);
      const { name, ...fields } = submission;
      return { ticket, submission, score: await runner.scoreOf({ ...ticket, entries, fields }) };
    },
    async playRun(options) {
      const { ticket, submission } = await openAndPlay(options);
      return client.finish(ticket.runId, submission);
    },
    createPlayer: (options) => createPlayer(client, env, options),
  };
}

/** A runner such as Jest has its own module loader, which cannot load every game that Node can. */
function inWorkerThread(): LocalPlay {
  let pool: Piscina | undefined;
  const run = (name: keyof LocalPlay) => (task: object) => {
    const filename = builtFile('tools/stack/local-play.js');
    pool ??= new Piscina({
      filename,
      name,
      minThreads: 0,
      maxThreads: 1,
      idleTimeout: IDLE_THREAD_MS,
    });
    return pool.run(task, { name });
  };
  return { firstMode: run('firstMode'), botPlay: run('botPlay'), scoreOf: run('scoreOf') };
}
