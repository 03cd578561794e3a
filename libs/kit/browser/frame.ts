/** The frame's side of frame-messages.ts. The gateway bundles it with the game. */
import '../dispatch';
import { definitionOf, sizeOf, type Inputs, type KitGame, type Start } from '../definition';
import { needsServer } from '../needs-server';
import { Playback } from '../playback';
import { Recorder } from '../recorder';
import type { FromFrame, ToFrame } from './frame-messages';
import { Screen } from './screen';
import { Stage } from './stage';

/** How long a replay shows each move of a turn-based game. */
const TURN_MS = 500;

/** The frame may be framed only by its own server, and has no origin by which to name it. */
const tell = (message: FromFrame): void => parent.postMessage(message, '*');

export function serveFrame(game: KitGame): void {
  const screen = new Screen(document.querySelector('canvas')!, 2);
  let stage: Stage<unknown, Inputs> | undefined;
  let seek: ((ms: number) => void) | undefined;

  const play = (start: Start): void => {
    const [earlier, run] = [stage, new Recorder(game, start)];
    const next = (stage = new Stage(run, screen, () => {
      if (stage !== next) return;
      const { isPaused, hasEnded } = next;
      const [play, completedLog] = [run.toPlay(), run.completedLog()];
      tell({ type: 'progress', play, completedLog, score: run.score, isPaused, hasEnded });
    }));
    earlier?.end();
    focus();
  };

  const watch = (replay: Start & { log: string }): void => {
    const definition = definitionOf(game, replay);
    const tickMs = definition.hz ? 1000 / definition.hz : TURN_MS;
    let shown = new Playback(definition, replay).stepTo();
    tell({
      type: 'recomputed',
      outcome: shown.outcome(),
      lengthMs: Math.ceil(shown.tick * tickMs),
    });
    seek = (ms) => {
      const tick = Math.floor(ms / tickMs);
      // A library's world cannot be copied, so the way back is from the start.
      if (tick < shown.tick) shown = new Playback(definition, replay);
      screen.draw(shown.stepTo(tick));
    };
    seek(0);
  };

  addEventListener('message', ({ source, data }: MessageEvent<ToFrame>) => {
    if (source !== parent) return;
    if (data.type === 'play') play(data);
    if (data.type === 'pause') stage?.pause(data.isPaused);
    if (data.type === 'pause' && !data.isPaused) focus();
    if (data.type === 'end') stage?.end();
    if (data.type === 'watch') watch(data);
    if (data.type === 'seek') seek?.(data.ms);
  });
  addEventListener('error', ({ message }) => tell({ type: 'failed', message }));

  const opening = { seed: 0, mode: game.modes?.[0] };
  if (!needsServer(game)) screen.draw(new Recorder(game, opening));
  tell({ type: 'ready', size: sizeOf(definitionOf(game, opening)) });
}
