import { draws } from '#catalogue';
import { liveLimitsOf, type GameList, type GameSummary } from '#contracts';
import type { Game } from '#games';
import { GAME_PAGES } from '../../http/files';
import { canBeLive } from '../live/sightings';

export function guidePath({ slug }: Pick<Game, 'slug'>): string {
  return `/docs/${slug}.md`;
}

export function canStep(game: Game): boolean {
  return game.rules[game.rulesVersion].stepping !== undefined;
}

export function listGames(
  games: readonly Game[],
  accounts: GameList['accounts'],
  receiptKeys: readonly string[],
  publicUrl = '',
): GameList {
  return {
    service: 'Replayboard',
    description:
      'Game leaderboards that never trust a score: the server replays your inputs and ranks its own result.',
    howToPlay:
      'To be ranked, POST {"game": slug} to /api/runs, with a "mode" if the game has modes, play the ticket’s seed, and POST your name and inputs to /api/runs/{runId}/finish. ' +
      'A game with an initUrl can be played here one action at a time: GET initUrl?seed=N, then POST {"stateToken", "action"} to actionUrl, always with the newest token. ' +
      'Steps alone reach no board, so keep the list of your actions to submit.',
    docs: `${publicUrl}/llms.txt`,
    accounts,
    count: games.length,
    games: games.map((game) => summarise(game, receiptKeys, publicUrl)),
  };
}

function summarise(game: Game, receiptKeys: readonly string[], publicUrl: string): GameSummary {
  const { slug, name, genre, description, goal, rulesVersion } = game;
  const page = GAME_PAGES.includes(slug) ? `/${slug}` : draws(game) && `/games/${slug}/play`;
  const stepUrl = (route: string): string | null =>
    canStep(game) ? `${publicUrl}/api/games/${slug}/${route}` : null;
  return {
    slug,
    name,
    genre,
    description,
    goal,
    hasModes: game.modes !== undefined,
    modes: [...(game.modes ?? [])],
    lowerIsBetter: game.lowerIsBetter ?? false,
    scoreFormat: game.scoreFormat,
    periods: game.periods,
    paramsRequired: game.paramsRequired ?? false,
    live: canBeLive(game.rules[rulesVersion], receiptKeys),
    liveLimits: liveLimitsOf(game),
    replays: game.replays ?? 'public',
    rulesVersion,
    minRulesVersion: game.minRulesVersion ?? rulesVersion,
    pageUrl: page ? publicUrl + page : null,
    frameUrl: draws(game) ? `${publicUrl}/games/${slug}/frame` : null,
    viewerUrl: game.viewerUrl ?? null,
    initUrl: stepUrl('init'),
    actionUrl: stepUrl('action'),
    docsUrl: publicUrl + guidePath(game),
  };
}
