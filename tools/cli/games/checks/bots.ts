import type { AdminReplay } from '#contracts';
import { MAX_SEED, unwrap, type Game } from '#games';
import { counted } from '../../output';
import { parseStored, type SavedReplay } from '../../../../libs/catalogue/saved-replay';
import { needsServer } from '../../../../libs/kit/needs-server';
import { within, type Check } from './check';

/** The ends of the range, and the first seed that a signed 32-bit integer cannot hold. */
const SEEDS = [0, 7, 2 ** 31, MAX_SEED];
/** A game may have thousands of modes. This many, spread over the list, are played. */
const MOST_MODES = 10;
/** Keeps a bot that could play for hours to a run that is quick to check. */
const MAX_ACTIONS = 2000;
const BOT_LIMIT_MS = 60_000;

/** Real runs for the other checks to use. Published levels and `params` are known only from `saved` runs. */
export function playBots(game: Game, saved: SavedReplay[]): { runs: AdminReplay[]; check: Check } {
  const { slug, rulesVersion, bots = [], modes = [] } = game;
  const stride = Math.ceil(modes.length / MOST_MODES);
  const sampled = modes.length > 0 ? modes.filter((_, index) => index % stride === 0) : [undefined];
  const served = saved
    .filter(({ modeData, params }) => modeData !== undefined || params !== undefined)
    .map(({ mode, modeData, params }) => JSON.stringify({ mode, modeData, params }));
  const starts: Pick<SavedReplay, 'mode' | 'modeData' | 'params'>[] = [
    ...(needsServer(game) ? [] : sampled.map((mode) => ({ mode }))),
    ...[...new Set(served)].slice(0, MOST_MODES).map((start) => JSON.parse(start)),
  ];
  const tickets = starts.flatMap((start) => SEEDS.map((seed) => ({ seed, start })));

  // A kit game has its own limit, and its whole runs are the worst case.
  const maxActions = 'kit' in game ? undefined : MAX_ACTIONS;
  const runs: AdminReplay[] = [];
  const problems: string[] = [];
  for (const bot of bots) {
    try {
      for (const { seed, start } of tickets) {
        const play = within(BOT_LIMIT_MS, () => {
          const played = bot.play(seed, { ...start, maxActions });
          return unwrap(parseStored(game.rules[rulesVersion], played));
        });
        runs.push({ game: slug, ...start, rulesVersion, seed, ...play, verifiedScore: null });
      }
    } catch (error) {
      problems.push(`The bot "${bot.name}" gives no play that parse accepts: ${String(error)}`);
    }
  }
  const summary = `${counted(bots.length, 'bot')} played ${counted(runs.length, 'run')}`;
  return { runs, check: { name: 'bots', summary, problems } };
}
