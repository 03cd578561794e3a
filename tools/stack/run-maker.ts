import type { Client } from '#client';
import { findGame, GAMES } from '#games';
import type { Controls } from './controls';
import type { TestStack } from './kit';

export function runMaker(
  client: Client,
  controls: Controls,
): Pick<TestStack, 'prepareRun' | 'playRun'> {
  let opening: Promise<unknown> = Promise.resolve();

  const prepareRun: TestStack['prepareRun'] = async (options = {}) => {
    const { game: slug = 'surge', name, seed, maxActions } = options;
    const game = findGame(slug);
    if (!game)
      throw unknown(
        'game',
        slug,
        GAMES.map((each) => each.slug),
      );
    const bot = options.bot ? game.bots.find((each) => each.name === options.bot) : game.bots[0];
    if (!bot)
      throw unknown(
        'bot',
        options.bot,
        game.bots.map((each) => each.name),
      );

    // One at a time, or runs that are made at once could take each other's seeds.
    const opened = opening.then(() => {
      if (seed !== undefined) controls.queueSeed(seed);
      return client.openRun(slug);
    });
    opening = opened.catch(() => undefined);
    const ticket = await opened;

    const play = bot.play(ticket.seed, { maxActions });
    const { score } = game.rules[ticket.rulesVersion].replay(ticket.seed, play);
    return { ticket, submission: { name, log: play.log, durationMs: play.durationMs }, score };
  };

  return {
    prepareRun,
    async playRun(options) {
      const { ticket, submission } = await prepareRun(options);
      return client.finish(ticket.runId, submission);
    },
  };
}

function unknown(kind: string, name: string | undefined, known: string[]): RangeError {
  return new RangeError(`There is no ${kind} "${name}"; choose from ${known.join(', ')}`);
}
