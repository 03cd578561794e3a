import { Piscina } from 'piscina';
import { createClient, ReplayboardError, type Client, type Ticket } from '#client';
import { DEFAULT_GAME } from '#contracts';
import { findGame } from '#games';
import { commaSeparated } from '../../libs/runtime/setting-values';
import { builtFile } from './built-file';
import type { TimedCheckpoint } from './checkpoint-plan';
import { requestIdFor, type Controls } from './controls';
import type { PreparedRun, RunOptions, TestStack } from './kit';
import { firstMode, modeDataOf } from './levels';
import * as local from './local-play';
import { oneAtATime } from './one-at-a-time';
import { createPlayer } from './test-players';

type LocalPlay = Pick<typeof local, 'botPlay' | 'checkpointsOf' | 'scoreOf'>;
type Played = Omit<PreparedRun, 'score'> & { modeData: unknown };

/** Long enough that a suite's runs share a thread. An idle one does not keep the process alive. */
const IDLE_THREAD_MS = 10_000;

export function runMaker(
  client: Client,
  adminToken: string,
  controls: Controls,
  env: Record<string, string | undefined>,
): Pick<TestStack, 'prepareRun' | 'playRun' | 'createPlayer'> {
  const outside = { entries: commaSeparated(env.GAME_MODULES ?? ''), runner: inWorkerThread() };
  const sourceOf = (game: string) => (findGame(game) ? { entries: [], runner: local } : outside);
  // Runs that are made at once could otherwise move each other's time.
  const inTurn = oneAtATime();

  async function open(options: RunOptions): Promise<Ticket> {
    const { competition, rulesVersion, seed, player, params } = options;
    let { game, mode } = options;
    if (competition === undefined) {
      game ??= DEFAULT_GAME;
      if (!findGame(game)) mode ??= await firstMode(client, game);
    }
    const fetch = seed === undefined ? undefined : fetchWithId(requestIdFor(seed));
    const opener = createClient(client.url, { playerToken: player?.token, adminToken, fetch });
    const course = { game, mode, rulesVersion, competition };
    if (params === undefined) return opener.openRun(course);
    return opener.admin.openTicket({ ...course, playerId: player?.playerId, params });
  }

  async function playOut(ticket: Ticket, options: RunOptions): Promise<Played> {
    const { name, bot, maxActions, play, live } = options;
    const { entries, runner } = sourceOf(ticket.game);
    const given = typeof play === 'function' ? await play(ticket) : play;
    const modeData = await modeDataOf(client, ticket);
    const fields =
      given ?? (await runner.botPlay({ ...ticket, modeData, entries, bot, maxActions }));
    const submission = { name, ...fields } as PreparedRun['submission'];
    if (live) {
      const plan = await runner.checkpointsOf({ ...ticket, modeData, entries, fields });
      submission.receipts = await sendOnTheClock(client, controls, ticket, plan);
    }
    return { ticket, submission, modeData };
  }

  async function openAndPlay(options: RunOptions = {}): Promise<Played> {
    if (options.live) return inTurn(async () => playOut(await open(options), options));
    return playOut(await inTurn(() => open(options)), options);
  }

  return {
    async prepareRun(options) {
      const { ticket, submission, modeData } = await openAndPlay(options);
      const { entries, runner } = sourceOf(ticket.game);
      const { name, receipts, ...fields } = submission;
      return {
        ticket,
        submission,
        score: await runner.scoreOf({ ...ticket, modeData, entries, fields }),
      };
    },
    async playRun(options) {
      const { ticket, submission } = await openAndPlay(options);
      return client.finish(ticket.runId, submission).catch(async (error: unknown) => {
        if (!(error instanceof ReplayboardError && error.code === 'verification_failed'))
          throw error;
        throw local.withEngineFailure(error, await client.admin.run(ticket.runId));
      });
    },
    createPlayer: (options) => createPlayer(client, env, options, controls.now()),
  };
}

const fetchWithId = (requestId: string) => (url: string, init: RequestInit) => {
  const headers = new Headers(init.headers);
  headers.set('x-request-id', requestId);
  return fetch(url, { ...init, headers });
};

/** Moves the clock to each checkpoint's time, so that a live run takes no real time. */
async function sendOnTheClock(
  client: Client,
  controls: Controls,
  { runId }: Ticket,
  plan: TimedCheckpoint[],
): Promise<string[]> {
  const start = controls.now();
  const receipts: string[] = [];
  for (const { atMs, checkpoint } of plan) {
    controls.advance(Math.max(0, Math.ceil(start + atMs - controls.now())));
    receipts.push((await client.checkpoint(runId, checkpoint)).receipt);
  }
  return receipts;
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
  return {
    botPlay: run('botPlay'),
    checkpointsOf: run('checkpointsOf'),
    scoreOf: run('scoreOf'),
  };
}
