import { draws } from '#catalogue';
import type { GameList, GameSummary } from '#contracts';
import type { Game } from '#games';
import { GAME_PAGES } from '../../http/files';
import { hasGameClock } from '../live/game-clock';

export function guidePath({ slug }: Pick<Game, 'slug'>): string {
  return `/docs/${slug}.md`;
}

export function canStep(game: Game): boolean {
  return game.rules[game.rulesVersion].stepping !== undefined;
}

export function listGames(
  games: readonly Game[],
  accounts: GameList['accounts'],
  signsReceipts: boolean,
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
    games: games.map((game) => summarise(game, signsReceipts, publicUrl)),
  };
}

function summarise(game: Game, signsReceipts: boolean, publicUrl: string): GameSummary {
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
    modes: [...(game.modes ?? [])],
    lowerIsBetter: game.lowerIsBetter ?? false,
    live: signsReceipts && hasGameClock(game.rules[rulesVersion]),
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
