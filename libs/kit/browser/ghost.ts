import { definitionOf, type Inputs, type KitGame } from '../definition';
import { Playback } from '../playback';
import { connect } from './ranked-run';
import { client } from './server';
import { currentAccount } from './visitor';

/**
 * Another run, to be stepped beside the player's: the one named, or else the best of the mode.
 * Undefined while the board is empty. In a loop of your own, call `stepTo(run.tick)` on it.
 */
export async function ghost<State, I extends Inputs>(
  game: KitGame<State, I>,
  { url, mode = game.modes?.[0], runId }: { url?: string; mode?: string; runId?: string } = {},
): Promise<Playback<State, I> | undefined> {
  connect(url);
  const { slug, rulesVersion } = game;
  runId ??= (await client.scores({ game: slug, mode, rulesVersion, limit: 1 })).scores[0]?.id;
  if (runId === undefined) return undefined;
  const replay = await client.as(currentAccount()?.token).replay(runId);
  return new Playback(definitionOf(game, replay), replay);
}
