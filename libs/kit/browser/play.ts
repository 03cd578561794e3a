import type { Inputs, KitGame } from '../definition';
import type { Playback } from '../playback';
import type { Verdict } from './post';
import { startRun, type RunOptions } from './ranked-run';
import { Screen } from './screen';
import { Stage } from './stage';

export interface PlayOptions<State, I extends Inputs> extends RunOptions {
  /** By default the page's first canvas, or else a new one at its end. */
  canvas?: HTMLCanvasElement;
  /** What `ghost` gave. */
  ghosts?: (Playback<State, I> | undefined)[];
  /** Gets the run as it begins, for a page's own buttons to `pause` or `end`. */
  onStart?(stage: Stage<State, I>): void;
}

/** Lets the player play one run, and gives the server's verdict on it. */
export async function play<State, I extends Inputs>(
  game: KitGame<State, I>,
  options: PlayOptions<State, I> = {},
): Promise<Verdict> {
  const canvas =
    options.canvas ??
    document.querySelector('canvas') ??
    document.body.appendChild(document.createElement('canvas'));
  const ghosts = options.ghosts?.filter((each) => each !== undefined);
  const ranked = await startRun(game, options);
  await new Promise<void>((ended) => {
    const follow = (): void => (stage.hasEnded ? ended() : ranked.pause(stage.isPaused));
    const stage = new Stage(ranked.run, new Screen(canvas), follow, ghosts);
    void ranked.expiring.then(() => stage.end());
    options.onStart?.(stage);
  });
  return ranked.finish();
}
