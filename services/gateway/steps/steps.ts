import { randomInt } from 'node:crypto';
import type { FirstStep, GameList, GameSummary, Step } from '#contracts';
import { GAMES, MAX_SEED, type Game, type Stepping } from '#games';
import { guidePath, requireRules } from '../catalogue';
import { refuseUnknownFields } from '../http/input';
import type { Fields } from '../http/json-body';
import { Refused, unwrap } from '../http/refused';

const STEP_FIELDS = ['stateToken', 'state', 'action'];

export function canStep(game: Game): boolean {
  return game.rules[game.rulesVersion].stepping !== undefined;
}

export function listGames(): GameList {
  return {
    service: 'Replayboard',
    description:
      'Game leaderboards that never trust a score: the server replays your inputs and ranks its own result.',
    howToPlay:
      'To be ranked, POST {"game": slug} to /api/runs, play the ticket’s seed, and POST your name and inputs to /api/runs/{runId}/finish. ' +
      'A game with an initUrl can be played here one action at a time: GET initUrl?seed=N, then POST {"stateToken", "action"} to actionUrl, always with the newest token. ' +
      'Steps alone reach no board, so keep the list of your actions to submit.',
    docs: '/llms.txt',
    count: GAMES.length,
    games: GAMES.map(summarise),
  };
}

export function firstStep(
  game: Game,
  seed = randomInt(MAX_SEED + 1),
  rulesVersion?: number,
): FirstStep {
  const stepping = steppingOf(game, rulesVersion);
  const run = stepping.init(seed);
  return { ok: true, state: stepping.toState(run), ...stepping.view(run), spec: stepping.spec };
}

/** Checked by hand, not through a DTO: this is the busiest body that the gateway reads. */
export function nextStep(game: Game, body: Fields): Step {
  steppingOf(game);
  refuseUnknownFields(body, STEP_FIELDS);
  const { action } = body;
  const stateToken = body.stateToken ?? undefined;
  const state = body.state ?? undefined;
  if ((stateToken === undefined) === (state === undefined)) {
    throw new Refused('invalid_request', 'Send either stateToken or state, and not both');
  }
  if (stateToken !== undefined && typeof stateToken !== 'string') {
    throw new Refused('invalid_state', 'stateToken must be text');
  }
  if (action === undefined) throw new Refused('invalid_request', 'action is required');

  const version = game.rulesVersionOf && unwrap(game.rulesVersionOf({ stateToken, state }));
  if (version !== undefined && !game.rules[version]) {
    throw new Refused('invalid_state', `${game.slug} has no rulesVersion ${version}`);
  }
  const stepping = steppingOf(game, version);
  const run = unwrap(
    stateToken === undefined ? stepping.fromState(state) : stepping.fromToken(stateToken),
  );
  const reason = stepping.act(run, action) ?? undefined;
  return {
    ok: reason === undefined,
    reason,
    state: state === undefined ? undefined : stepping.toState(run),
    ...stepping.view(run),
  };
}

function steppingOf(game: Game, rulesVersion?: number): Stepping {
  const { stepping } = requireRules(game, rulesVersion);
  if (stepping) return stepping;
  throw new Refused('not_found', `${game.slug} has no step API; see ${guidePath(game)}`);
}

function summarise(game: Game): GameSummary {
  const { slug, name, genre, description, goal } = game;
  const url = (route: string): string | null =>
    canStep(game) ? `/api/games/${slug}/${route}` : null;
  const urls = { initUrl: url('init'), actionUrl: url('action'), docsUrl: guidePath(game) };
  return { slug, name, genre, description, goal, ...urls };
}
