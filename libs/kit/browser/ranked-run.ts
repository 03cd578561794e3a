import type { Ticket } from '#client';
import type { Inputs, KitGame } from '../definition';
import { Recorder } from '../recorder';
import { keep, reserve, type KeptRun } from './outbox';
import { Post, posts, watchOutbox, type Verdict } from './post';
import { client, patiently, useServer } from './server';
import { takeTicket } from './ticket';
import { checkAccount, claimName, currentAccount, isGuest, rename, signIn } from './visitor';

export interface RunOptions {
  /** The server's. By default, the page's own origin. A page talks to one server. */
  url?: string;
  /** For the guest account that this browser keeps. Without one, the account is a numbered player. */
  name?: string;
  /** In place of a guest account, a token from your own sign-in. */
  token?: string;
  mode?: string;
  competition?: string;
  /** One that your own server opened, in place of a `mode` or `competition`. It needs no `token`. */
  ticket?: Ticket;
  /** Is told why the server is being waited for, in words for the player. */
  onWait?(reason: string): void;
}

/** A run on a ticket, for a game with its own loop. Its checkpoints are sent from the moment that it is given. */
export interface RankedRun<State, I extends Inputs> {
  ticket: Ticket;
  run: Recorder<State, I>;
  /** Resolves when the run must end to be posted before its ticket expires. */
  expiring: Promise<void>;
  /** Call it when the game's clock stops or goes on. */
  pause(isPaused: boolean): void;
  /** The run is kept until the server has answered, through a lost connection or a reload. */
  finish(): Promise<Verdict>;
}

const EXPIRY_CHECK_MS = 1000;
let isConnected = false;

/** Names the server, and posts the runs that an earlier visit left unanswered. Call it as the page loads. */
export function connect(url?: string): void {
  if (url !== undefined || !isConnected) useServer(url ?? location.origin);
  if (!isConnected) watchOutbox();
  isConnected = true;
}

export async function startRun<State, I extends Inputs>(
  game: KitGame<State, I>,
  options: RunOptions = {},
): Promise<RankedRun<State, I>> {
  const { mode, competition, name = '', onWait = () => undefined } = options;
  const { slug, rulesVersion } = game;
  connect(options.url);
  await becomePlayer(options);
  const wanted = competition ? { competition } : { game: slug, mode: mode ?? game.modes?.[0] };
  const ticket = await takeTicket(options.ticket ?? { ...wanted, rulesVersion }, patiently(onWait));
  const { runId, playerId } = ticket;
  const release = reserve(runId);
  const run = new Recorder(game, ticket);
  const live = run.definition.hz ? client.live(runId, () => run.completedLog()) : undefined;
  // A run waits for its account to be signed in, which that of a studio's ticket may never be.
  const account = playerId && playerId === currentAccount()?.playerId ? { playerId } : undefined;

  const soFar = (): KeptRun => {
    const [play, receipts] = [run.toPlay(), live?.receipts];
    return { runId, gameName: game.name, play, score: run.score, receipts, account, name };
  };
  // A hidden tab may be shut down with no further event.
  const save = (): unknown => run.tick > 0 && keep(soFar());
  const playing = new AbortController();
  addEventListener('pagehide', save, { signal: playing.signal });
  document.addEventListener('visibilitychange', save, { signal: playing.signal });
  let timer: ReturnType<typeof setInterval>;
  const expiring = new Promise<void>((due) => {
    timer = setInterval(() => ticket.nearlyExpired() && due(), EXPIRY_CHECK_MS);
  });

  const finish = (): Promise<Verdict> => {
    playing.abort();
    clearInterval(timer);
    const post = new Post(soFar(), live?.stop());
    post.moveTo('screen');
    return post.send().finally(() => {
      posts.delete(runId);
      release();
    });
  };
  let verdict: Promise<Verdict> | undefined;
  return {
    ticket,
    run,
    expiring,
    pause: (isPaused) => (isPaused ? live?.pause() : live?.resume()),
    finish: () => (verdict ??= finish()),
  };
}

/** On a server without guests, the run is posted under the name alone. */
async function becomePlayer({ token, name, ticket }: RunOptions): Promise<void> {
  if (token) return signIn(token, currentAccount());
  if (ticket) return;
  await checkAccount();
  const account = currentAccount();
  if (account) {
    if (name?.trim() && name.trim() !== account.name && isGuest(account))
      await rename(account, name);
  } else if ((await client.games()).accounts.guests) {
    await claimName(name?.trim() || `Player ${crypto.getRandomValues(new Uint32Array(1))[0]}`);
  }
}
