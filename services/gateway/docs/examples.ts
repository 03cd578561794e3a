import type { OpenAPIObject } from '@nestjs/swagger';
import type * as api from '#contracts';
import { GAMES, tidehook, type BuiltInGame, type Game } from '#games';
import { canStep, listGames } from '../routes/games/game-list';
import { firstStep, nextStep } from '../routes/games/steps';

const SEED = 7;
const ACTIONS_PLAYED = 40;
const NAME = 'Ann';
const RUN_ID = '0b9e6a52-7c1d-4f3e-9a48-5d2c8e1f6b70';
const EVENT_ID = '6f1d0c3a-52b7-4e8f-8a19-3c7e5d2b9f04';
const OPENED_AT = '2026-12-25T12:00:00.000Z';
const SUBMITTED_AT = '2026-12-25T12:01:00.000Z';

/** Gives the schemas examples that the engines have played, so that none can be out of date. */
export function addExamples({ components }: OpenAPIObject): void {
  const examples: Record<string, object[]> = {};
  const stories = [...GAMES.map(rankedRun), ...GAMES.filter(canStep).map(practice), moderation()];
  const GameList = listGames(GAMES, { guests: true, required: false }, ['a key']);
  for (const story of [...stories, { GameList, Health: { ok: true } }]) {
    for (const [shape, example] of Object.entries(story)) (examples[shape] ??= []).push(example);
  }
  for (const [shape, list] of Object.entries(examples)) {
    Object.assign(components?.schemas?.[shape] as object, { examples: list });
  }
}

/** By name, for the finish's body: the API browser shows only the first example of a schema. */
export function finishExamples(): Record<string, { summary: string; value: object }> {
  const [surgeLog, tidehookLog] = GAMES.map((game) => rankedRun(game).Finish);
  const actions = tidehook.decodeLog(tidehookLog.log);
  return {
    surge: { summary: 'Surge', value: surgeLog },
    tidehook: { summary: 'Tidehook, as a log', value: { name: NAME, log: tidehookLog.log } },
    tidehookActions: { summary: 'Tidehook, as a list of actions', value: { name: NAME, actions } },
  };
}

/** The first run that a new server sees. */
function rankedRun(game: BuiltInGame) {
  const { slug, rulesVersion } = game;
  const rules = game.rules[rulesVersion];
  const play = game.bots[0].play(SEED, { maxActions: ACTIONS_PLAYED });
  const outcome = rules.replay(SEED, play);
  const { score, durationMs } = outcome;
  const flags = rules.flags(play, Date.parse(SUBMITTED_AT) - Date.parse(OPENED_AT));
  const expiresAt = new Date(Date.parse(OPENED_AT) + game.ticketTtlMs).toISOString();
  const ticket = { runId: RUN_ID, seed: SEED, game: slug, rulesVersion, expiresAt };
  const row = {
    id: RUN_ID,
    rank: 1,
    name: NAME,
    playerId: null,
    score,
    durationMs,
    createdAt: SUBMITTED_AT,
    flags,
    ...outcome.row,
  };
  const top = { scores: [row], podium: [row] };
  const result = { ignoredActions: 0, ...outcome.result };
  const standing = {
    status: 'verified' as const,
    playerId: null,
    verifiedScore: score,
    rank: 1,
    playerRank: 1,
    result,
    flags,
    pace: 'open' as const,
    paceReason: 'no-receipts' as const,
  };
  const placing = (period: string | null): api.Placing => ({
    period,
    rank: 1,
    total: 1,
    best: row,
  });
  const placings = {
    all: placing(null),
    day: placing('2026-12-25'),
    week: placing('2026-W52'),
    month: placing('2026-12'),
  };
  return {
    OpenRun: { game: slug },
    Ticket: ticket satisfies api.Ticket,
    Finish: { name: NAME, ...play },
    FinishedRun: {
      runId: RUN_ID,
      game: slug,
      ...standing,
      personalBest: true,
      wonPodium: true,
      entry: row,
      ...top,
    } satisfies api.FinishedRun,
    Run: { ...ticket, name: NAME, ...standing } satisfies api.Run,
    Replay: {
      game: slug,
      rulesVersion,
      seed: SEED,
      ...play,
      verifiedScore: score,
    } satisfies api.Replay,
    Board: {
      game: slug,
      rulesVersion,
      per: 'run',
      window: 'all',
      period: null,
      resetsAt: null,
      total: 1,
      ...top,
      nextCursor: null,
      prevCursor: null,
    } satisfies api.Board,
    Around: { scores: [row], total: 1 } satisfies api.Around,
    PlayerPage: {
      name: NAME,
      playerId: null,
      games: { [slug]: placings },
      recentRuns: [{ ...row, game: slug, rulesVersion }],
    } satisfies api.PlayerPage,
  };
}

function practice(game: Game): Record<string, object> {
  const first = firstStep(game, { seed: SEED });
  const action = { stateToken: first.stateToken, action: first.legalActions[0] };
  return { FirstStep: first, Action: action, Step: nextStep(game, action) };
}

function moderation(): Record<string, object> {
  const { Ticket, Run } = rankedRun(GAMES[0]);
  const { game, rulesVersion, seed, expiresAt } = Ticket;
  const reason = 'Played by a script';
  const opened: api.PublishedEvent = {
    id: EVENT_ID,
    metadata: { requestId: 'trace-1' },
    position: 1,
    stream: `run:${RUN_ID}`,
    version: 1,
    type: 'RunOpened',
    at: OPENED_AT,
    data: { v: 1, game, rulesVersion, seed, expiresAt },
  };
  const banned: api.PublishedEvent = {
    id: EVENT_ID,
    metadata: { requestId: 'trace-2', actor: 'admin' },
    position: 4,
    stream: 'player:ann',
    version: 1,
    type: 'PlayerBanned',
    at: SUBMITTED_AT,
    data: { v: 1, actor: 'admin', reason, name: NAME, player: 'ann' },
  };
  const found: api.AdminRun = {
    runId: RUN_ID,
    game,
    rulesVersion,
    status: 'verified',
    name: NAME,
    playerId: null,
    banned: true,
    score: Run.verifiedScore,
    previousScore: null,
    flags: Run.flags,
    createdAt: SUBMITTED_AT,
  };
  return {
    AcceptedRun: { runId: RUN_ID, status: 'pending' } satisfies api.AcceptedRun,
    RunPage: { runs: [found], total: 1, nextCursor: null, nextBefore: null } satisfies api.RunPage,
    EventPage: { events: [opened] } satisfies api.EventPage,
    ModerationPage: { events: [banned], nextBefore: null } satisfies api.ModerationPage,
    Ban: { name: NAME, reason },
    ModerationReceipt: {
      changed: true,
      position: 4,
      applied: true,
    } satisfies api.ModerationReceipt,
    Rebuild: {
      generation: 2,
      checkpoint: 0,
      target: 4,
      startedAt: SUBMITTED_AT,
    } satisfies api.Rebuild,
  };
}
