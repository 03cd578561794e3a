import { Option, type Command } from 'commander';
import { formatScore, type FinishedRun, type OpenRun, type Submission, type Ticket } from '#client';
import type { Bot, Game, ScoreFormat } from '#games';
import { botNamed, finishOf, gameNamed, localGames } from '../stack/local-play';
import { firstMode, modeDataOf } from '../stack/levels';
import { wholeFrom } from './arguments';
import { Failure } from './failure';
import { gameEntries } from './games/entries';
import { printable, rowTable } from './output';
import { patiently, sessionOf, type Session } from './session';

interface PlayOptions {
  name?: string;
  mode?: string;
  competition?: string;
  bot?: string;
  maxActions?: number;
  log?: string;
  durationMs?: number;
  runs: number;
  concurrency: number;
}

/** Which ticket to open, and how to play it. */
interface Plan {
  title: string;
  scoreFormat?: ScoreFormat;
  wanted: OpenRun;
  play(ticket: Ticket, modeData: unknown): Submission;
}

/** The demo's players, with the length of each one's run. Later ones get better bots. */
const DEMO_PLAYERS = { 'Pebble Bot': 200, 'Current Bot': 600, 'Riptide Bot': 1200 };

export function addPlayCommands(program: Command): void {
  program
    .command('play')
    .description('have a bot play and submit runs, or submit a log')
    .argument('[game]', 'surge, tidehook, or a game in GAME_MODULES')
    .option('--competition <slug>', 'enter its open round, which chooses the game and the mode')
    .option('--name <name>', "the player, unless signed in (default: the bot's own name)")
    .option('--mode <mode>', "which mode (default for a bot: the game's first)")
    .option('--bot <bot>', "such as simple or searching (default: the game's weakest)")
    .option('--max-actions <n>', 'end each run after this many actions', wholeFrom(1))
    .addOption(
      new Option('--log <log>', 'submit this, with no bot').conflicts(['bot', 'maxActions']),
    )
    .option('--duration-ms <n>', 'how long that log took to play', wholeFrom(0))
    .option('--runs <n>', 'how many runs', wholeFrom(1), 1)
    .option('--concurrency <n>', 'how many at once', wholeFrom(1, 1000), 1)
    .action(async (given: string | undefined, options: PlayOptions, command: Command) => {
      const session = sessionOf(command, 'anyone');
      const slug = await gameToPlay(session, given, options);
      await play(session, await planOf(session, slug, options), options);
    });

  program
    .command('demo')
    .description('have bots play every game that has them, and show the podiums')
    .action((_options, command: Command) => demo(sessionOf(command)));
}

async function gameToPlay(
  { client }: Session,
  given: string | undefined,
  { competition }: PlayOptions,
): Promise<string> {
  if (competition === undefined) {
    if (given === undefined) throw new Failure('bad_input', 'Name a game, or a --competition');
    return given;
  }
  const { game, pace } = await client.competition(competition);
  // Such an entry would spend an attempt and count for nothing.
  if (pace === 'live') {
    throw new Failure('bad_input', `${competition} counts only live runs, which play cannot make`);
  }
  return given ?? game;
}

async function planOf({ client }: Session, slug: string, options: PlayOptions): Promise<Plan> {
  const { name, mode, competition, log, durationMs } = options;
  if (log !== undefined) {
    return {
      title: slug,
      wanted: { game: slug, mode, competition },
      play: () => ({ name, log, durationMs }),
    };
  }
  const games = await localGames(gameEntries());
  try {
    const game = gameNamed(games, slug);
    const mode = options.mode ?? (options.competition ? undefined : await firstMode(client, slug));
    return botPlan(game, botNamed(game, options.bot), { ...options, mode });
  } catch (error) {
    throw error instanceof RangeError ? new Failure('bad_input', error.message) : error;
  }
}

function botPlan(game: Game, bot: Bot, options: Partial<PlayOptions>): Plan {
  const { name = `${bot.name} bot`, mode, competition, maxActions } = options;
  return {
    title: game.name,
    scoreFormat: game.scoreFormat,
    // With the version named, a round under other rules refuses before it spends an attempt.
    wanted:
      competition === undefined
        ? { game: game.slug, mode }
        : { game: game.slug, mode, competition, rulesVersion: game.rulesVersion },
    play({ seed, rulesVersion, mode }, modeData) {
      if (rulesVersion !== game.rulesVersion) {
        const versions = `version ${rulesVersion}, and these bots play version ${game.rulesVersion}`;
        throw new Failure('failed', `The server's ${game.name} rules are ${versions}`);
      }
      return {
        name,
        ...finishOf(game.rules[rulesVersion], bot.play(seed, { mode, modeData, maxActions })),
      };
    },
  };
}

async function play(
  session: Session,
  plan: Plan,
  { runs, concurrency }: PlayOptions,
): Promise<void> {
  // Runs wait out a busy server, but one that is not there should fail at once.
  await session.client.health();
  let [unstarted, done] = [runs, 0];
  const player = async (): Promise<void> => {
    while (unstarted-- > 0) {
      await playOnce(session, plan);
      if (++done < runs) session.out.progress(`${done} of ${runs} runs verified`);
    }
  };
  await Promise.all(Array.from({ length: concurrency }, player)).finally(() => {
    unstarted = 0;
  });
}

async function demo(session: Session): Promise<void> {
  const { client, out } = session;
  await client.health().catch((error: Error) => {
    throw new Failure('unreachable', `${error.message}. Start the server first.`);
  });
  const games = await localGames(gameEntries());
  for (const { slug, name: title } of (await client.games(patiently(out))).games) {
    const game = games.find((each) => each.slug === slug);
    if (!game?.bots?.length) {
      out.note(
        `Leaving out ${title}, which ${game ? 'has no bots' : 'is not in GAME_MODULES here'}.`,
      );
      continue;
    }
    const mode = await firstMode(client, slug);
    if (game.paramsRequired || (game.modes && !mode)) {
      out.note(`Leaving out ${title}, which needs its studio's tickets or levels.`);
      continue;
    }
    for (const [index, [name, maxActions]] of Object.entries(DEMO_PLAYERS).entries()) {
      const bot = game.bots[Math.min(index, game.bots.length - 1)];
      await playOnce(session, botPlan(game, bot, { name, mode, maxActions }));
    }
    const { podium } = await client.scores({ game: slug, mode });
    out.result({ game: slug, mode, podium }, () => `\n${game.name} podium\n${rowTable(podium)}\n`);
  }
}

async function playOnce({ client, out }: Session, plan: Plan): Promise<void> {
  const ticket = await client.openRun(plan.wanted, patiently(out));
  const modeData = await modeDataOf(client, ticket, patiently(out));
  const finished = await client.finish(ticket.runId, plan.play(ticket, modeData), patiently(out));
  out.result(finished, (run) => describe(plan, run));
}

function describe({ title, scoreFormat }: Plan, run: FinishedRun): string {
  const { entry, mode, competition, round, verifiedScore, rank, runId } = run;
  const course = mode ? `${title} (${mode})` : title;
  const what = competition ? `${course} in round ${round} of ${competition}` : course;
  const printed = scoreFormat ? formatScore(verifiedScore, scoreFormat) : verifiedScore;
  const place = rank === null ? 'unranked' : `rank ${rank}`;
  return printable(
    `${entry.name} played ${what}: verified score ${printed}, ${place} (run ${runId})`,
  );
}
