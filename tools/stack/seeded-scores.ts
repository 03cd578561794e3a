/** Runs inside run-ticket, and gives its deciders verdicts that no verifier has found. */
import { randomUUID } from 'node:crypto';
import type { INestApplicationContext } from '@nestjs/common';
import { Catalogue } from '#catalogue';
import { accountKey, DEFAULT_GAME, playerStream, runStream } from '#contracts';
import { runDecider } from '#domain';
import { CommandHandler } from '#event-store';
import { GAMES, type Game } from '#games';
import { playerKey, tidyName } from '#names';
import { Modes } from '../../services/run-ticket/queries/modes';
import type { SeededScore } from './kit';
import { gameNamed } from './local-play';

export type DatedScore = SeededScore & { at: number };

/** Enough to share commits, and few enough that none waits long for its own. */
const AT_ONCE = 500;

/** The API promises the fields of a built-in game's rows, so those of a shortest run are lent. */
const SAMPLES = new Map(
  GAMES.map(({ slug, rules, rulesVersion, bots }) => [
    slug,
    rules[rulesVersion].replay(0, bots![0].play(0, { maxActions: 1 })),
  ]),
);

export async function storeScores(
  app: INestApplicationContext,
  scores: DatedScore[],
): Promise<{ runId: string }[]> {
  const handler = app.get(CommandHandler);
  const { games } = app.get(Catalogue);
  // All are checked before any is stored.
  const runs = scores.map((each) => runOf(gameNamed(games, each.game ?? DEFAULT_GAME), each));
  for (const game of new Set(runs.map(({ open }) => open.ticket.game))) {
    const modes = runs.flatMap(
      ({ open: { ticket } }) => (ticket.game === game && ticket.mode) || [],
    );
    const unknown = await app.get(Modes).unknown(game, [...new Set(modes)]);
    if (unknown) throw new RangeError(`The game ${game} has no mode "${unknown}"`);
  }
  for (let from = 0; from < runs.length; from += AT_ONCE) {
    // One step at a time, so that equal scores rank in the order given.
    for (const step of ['open', 'submit'] as const) {
      const stored = runs.slice(from, from + AT_ONCE).map(async (run) => {
        const answer = await handler.handleOnAGuess(runDecider, {
          streams: () => run.streams,
          command: () => run[step],
          metadata: {},
          now: run.submit.now,
        });
        if (!answer.ok) throw new Error(`A score was refused: ${answer.reason}`);
      });
      await Promise.all(stored);
    }
  }
  return runs.map(({ open }) => ({ runId: open.ticket.runId }));
}

function runOf({ slug: game, rulesVersion, modes }: Game, seeded: DatedScore) {
  const { score, tieBreak = 0, mode = modes?.[0], at: now } = seeded;
  if (!Number.isSafeInteger(score) || !Number.isSafeInteger(tieBreak))
    throw new RangeError(`A score and a tie-break are whole numbers, not ${score} and ${tieBreak}`);
  if (modes && mode === undefined) throw new RangeError(`A score of ${game} needs a mode`);

  const [runId, playerId] = [randomUUID(), seeded.player?.playerId];
  const name = tidyName(seeded.name ?? '');
  const player = playerId ? accountKey(playerId) : playerKey(name);
  const course = { game, rulesVersion, mode, seed: 0 };
  const play = { log: '', durationMs: 0 };
  const { row = {}, result = {} } = SAMPLES.get(game) ?? {};
  const outcome = { score, tieBreak, durationMs: 0, row, result: { ...result } };
  if ('score' in outcome.result) outcome.result.score = score;
  const expiresAt = new Date(now + 1000).toISOString();
  const input = { ...course, ...play, ticketAgeMs: 0 };
  return {
    streams: [runStream(runId), playerStream(player)],
    open: {
      type: 'open' as const,
      ticket: { runId, ...course, playerId, expiresAt },
      overloaded: false,
    },
    submit: {
      type: 'submit' as const,
      submission: { runId, requestId: runId, name, player, ...play },
      hash: runId,
      now,
      overloaded: false,
      replay: { input, verifier: 'test-kit', finding: { outcome, flags: [] } },
    },
  };
}
