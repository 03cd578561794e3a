import { Argument, type Command } from 'commander';
import type { CallOptions, FinishedRun } from '#client';
import { findGame, GAMES, type Bot, type Game } from '#games';
import { wholeFrom } from './arguments';
import { Failure } from './failure';
import { printable, rowTable } from './output';
import { sessionOf, type Session } from './session';

interface PlayOptions {
  name?: string;
  bot?: string;
  runs: number;
  concurrency: number;
  maxActions?: number;
}

/** Longer than a rate limit's minute. */
const RETRY_FOR_MS = 120_000;
/** The demo's players, with the length of each one's run. Later ones get better bots. */
const DEMO_PLAYERS = { 'Pebble Bot': 200, 'Current Bot': 600, 'Riptide Bot': 1200 };

export function addPlayCommands(program: Command): void {
  const bots = GAMES.map((game) => `${game.slug}: ${botNames(game)}`).join('; ');
  program
    .command('play')
    .description('have a bot play and submit runs')
    .addArgument(new Argument('<game>').choices(GAMES.map(({ slug }) => slug)))
    .option('--name <name>', "the player (default: the bot's own name)")
    .option('--bot <bot>', `which bot; the first is the default (${bots})`)
    .option('--runs <n>', 'how many runs', wholeFrom(1), 1)
    .option('--concurrency <n>', 'how many at once', wholeFrom(1, 1000), 1)
    .option('--max-actions <n>', 'end each run after this many actions', wholeFrom(1))
    .action((slug: string, options: PlayOptions, command: Command) =>
      play(sessionOf(command), findGame(slug) as Game, options),
    );

  program
    .command('demo')
    .description('have bots play every game, and show their scores and the podiums')
    .action((_options, command: Command) => demo(sessionOf(command)));
}

async function play(session: Session, game: Game, options: PlayOptions): Promise<void> {
  const bot = options.bot ? game.bots.find(({ name }) => name === options.bot) : game.bots[0];
  if (!bot) {
    throw new Failure(
      'bad_input',
      `${game.name} has no bot "${options.bot}": use ${botNames(game)}`,
    );
  }
  // Runs wait out a busy server, but one that is not there should fail at once.
  await session.client.health();
  let [unstarted, done] = [options.runs, 0];
  const player = async (): Promise<void> => {
    while (unstarted-- > 0) {
      await playOnce(session, game, bot, options.name ?? `${bot.name} bot`, options.maxActions);
      if (++done < options.runs) session.out.progress(`${done} of ${options.runs} runs verified`);
    }
  };
  await Promise.all(Array.from({ length: options.concurrency }, player)).finally(() => {
    unstarted = 0;
  });
}

async function demo(session: Session): Promise<void> {
  const { client, out } = session;
  await client.health().catch((error: Error) => {
    throw new Failure('unreachable', `${error.message}. Start the server first.`);
  });
  for (const game of GAMES) {
    for (const [index, [name, maxActions]] of Object.entries(DEMO_PLAYERS).entries()) {
      const bot = game.bots[Math.min(index, game.bots.length - 1)];
      await playOnce(session, game, bot, name, maxActions);
    }
    const { podium } = await client.scores({ game: game.slug });
    out.result({ game: game.slug, podium }, () => `\n${game.name} podium\n${rowTable(podium)}\n`);
  }
}

async function playOnce(
  { client, out }: Session,
  game: Game,
  bot: Bot,
  name: string,
  maxActions: number | undefined,
): Promise<void> {
  const patiently: CallOptions = {
    retryForMs: RETRY_FOR_MS,
    onRetry: ({ message }, ms) =>
      out.progress(`Trying again in ${Math.ceil(ms / 1000)} s: ${message}`),
  };
  const { runId, seed, rulesVersion } = await client.openRun(game.slug, patiently);
  if (rulesVersion !== game.rulesVersion) {
    const versions = `version ${rulesVersion}, and these bots play version ${game.rulesVersion}`;
    throw new Failure('failed', `The server's ${game.name} rules are ${versions}`);
  }
  const { log, durationMs } = bot.play(seed, { maxActions });
  const finished = await client.finish(runId, { name, log, durationMs }, patiently);
  out.result(finished, (run) => describe(game, run));
}

function describe(game: Game, { entry, verifiedScore, rank, runId }: FinishedRun): string {
  const place = rank === null ? 'unranked' : `rank ${rank}`;
  return `${printable(entry.name)} played ${game.name}: verified score ${verifiedScore}, ${place} (run ${runId})`;
}

function botNames(game: Game): string {
  return game.bots.map(({ name }) => name).join(' or ');
}
