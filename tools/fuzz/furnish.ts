import { ReplayboardError } from '#client';
import { WEBHOOK_EVENTS, type SummedBoardList, type WebhookList } from '#contracts';
import { surge } from '#games';
import { waitFor } from '../harness/waiting';
import type { Rig } from '../stack/rig';
import type { Caller } from './caller';
import type { Surroundings } from './requests';

/** How far each furnishing moves the stack's clock, so that tickets expire and rounds end. */
export const STEP_MS = 3_600_000;

const REASON = 'To have something to undo';
const TRACK = [{ length: 10, limit: 60 }];
const PLAY = surge.samplePlay(0);
/** The oldest summed boards stay, to meet all that happens later. */
const KEPT_SUMS = 5;

/** The kit's calls do not go through the caller, which would wait out a 503. */
function ifRetryable(error: unknown): undefined {
  if (!(error instanceof ReplayboardError && error.retryable)) throw error;
}

/**
 * Makes one of everything, so that generated requests have something to find. They erase, ban and
 * cancel it in time, so this is done again and again. `moveClock` moves it by `STEP_MS`.
 */
export async function furnish(
  cycle: number,
  rig: Rig,
  caller: Caller,
  { memory, receiver, now }: Surroundings,
  moveClock: () => Promise<void>,
): Promise<void> {
  const hooks = (await caller.call('listWebhooks')).json as WebhookList | undefined;
  for (const { id } of hooks?.webhooks ?? []) await caller.call('removeWebhook', { ids: [id] });
  // There may be only so many, and then no more could be made.
  const sums = (await caller.call('listSummedBoards')).json as SummedBoardList | undefined;
  const slugs = sums?.boards.slice(KEPT_SUMS).map(({ slug }) => slug) ?? [];
  await Promise.all(slugs.map((slug) => caller.call('deleteSummedBoard', { ids: [slug] })));
  memory.forget();

  const competition = (kind: string, opensIn: number, closesIn: number) =>
    caller.call('createCompetition', {
      body: {
        slug: `${kind}-${cycle}`,
        game: 'surge',
        seed: cycle % 2 ? 'shared' : 'per-run',
        finalize: 'manual',
        opensAt: new Date(now() + opensIn * STEP_MS).toISOString(),
        closesAt: new Date(now() + closesIn * STEP_MS).toISOString(),
      },
    });
  await competition('coming', 3, 4);
  await competition('open', 0.5, 2.5);
  await competition('closed', 0.25, 0.5);
  await moveClock();
  const board = { slug: `sum-${cycle}`, game: 'surge', score: 'total' };
  await caller.call('createSummedBoard', { body: { ...board, by: cycle % 2 ? 'team' : 'player' } });
  memory.add('board', board.slug);

  const subject = `studio-${cycle}`;
  const player = await waitFor('a player', () => rig.createPlayer({ subject }).catch(ifRetryable));
  const studioToken = player.token;
  memory.add('subject', subject);
  memory.add('token', studioToken);
  const guest = async (letter: string) =>
    (await caller.call('createGuest', { body: { name: `Guest ${cycle}${letter}` } })).json?.token;

  const play = async (token: unknown, ticket: object = {}) => {
    const runId = (await caller.call('openRun', { token, body: ticket })).json?.runId;
    await caller.call('finishRun', { ids: [runId], body: PLAY });
    return runId;
  };
  const runIds = [await play(undefined)];
  await caller.call('moderateInBulk', { body: { action: 'disqualify', runIds, reason: REASON } });
  await play(studioToken, { competition: `open-${cycle}` });
  for (const letter of 'abc') await play(await guest(letter));

  const level = { game: 'racing', mode: `track-${cycle}` };
  await caller.call('publishMode', { ids: Object.values(level), body: { data: TRACK } });
  const lap = { ...level, player, params: { power: 10, grip: 1 } };
  await waitFor('a lap', () => rig.playRun(lap).catch(ifRetryable));
  memory.add('game', level.game);

  const body = { url: `${receiver}/hooks`, events: WEBHOOK_EVENTS };
  const ids = [(await caller.call('createWebhook', { body })).json?.id];
  await caller.call('testWebhook', { ids, body: {} });
  await caller.call('initSteps', { ids: ['tidehook'] });
}
