/** Watching the runs of a studio's games. */
import type { AdminReplay, GameSummary } from '#client';
import { addFrame, openGame } from '../shell/game-frame';
import type { Tape } from './tape';

/** For a game with `draw`. `score` is what the browser makes of the run, unless the game rejects it. */
export function watchOutside(
  game: GameSummary,
  replay: AdminReplay,
  screen: HTMLElement,
  signal?: AbortSignal,
): Promise<{ tape: Tape; score: number | undefined }> {
  return new Promise((resolve, reject) => {
    const seek = (ms: number): void => tell({ type: 'seek', ms });
    const tell = openGame(
      game,
      screen,
      (message) => {
        if (message.type === 'ready') tell({ type: 'watch', ...replay });
        if (message.type === 'failed')
          reject(new Error(`The game could not show this run: ${message.message}`));
        if (message.type !== 'recomputed') return;
        const { score } = message.outcome as { score?: unknown };
        const tape = { durationMs: Number(message.lengthMs) || 0, playTo: seek, seek, draw() {} };
        resolve({ tape, score: typeof score === 'number' ? score : undefined });
      },
      signal,
    );
  });
}

/** For a game with a `viewerUrl`. A page that it goes on to is not sent the replay. */
export function showViewer(game: GameSummary, replay: AdminReplay, screen: HTMLElement): void {
  const frame = addFrame(screen, game.viewerUrl!, game.name);
  const send = (): void =>
    frame.contentWindow?.postMessage({ type: 'replayboard.replay', replay }, '*');
  frame.addEventListener('load', send, { once: true });
}
