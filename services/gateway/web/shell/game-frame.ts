/** A studio's code runs in a frame with an origin of its own, so it cannot reach the visitor's key. */
import type { GameSummary } from '#client';
import type { FromFrame, ToFrame } from '../../../../libs/kit/browser/frame-messages';
import { el } from './dom';
import { gameUrl } from './links';

export function addFrame(root: HTMLElement, src: string, title: string): HTMLIFrameElement {
  const frame = root.appendChild(el('iframe', { sandbox: 'allow-scripts', src, title }));
  frame.style.cssText = 'display:block;width:100%;height:100%;border:0;border-radius:inherit';
  return frame;
}

/** Gives a way to talk to the game. What it says is a stranger's data, whatever its type claims. */
export function openGame(
  game: GameSummary,
  root: HTMLElement,
  hear: (message: FromFrame) => void,
  signal?: AbortSignal,
): (message: ToFrame) => void {
  const frame = addFrame(root, `${gameUrl(game.slug)}/frame`, game.name);
  const listen = ({ source, data }: MessageEvent<FromFrame | undefined>): void => {
    if (source !== frame.contentWindow || !data) return;
    if (data.type === 'ready') {
      const ratio = Math.min(Math.max(data.size?.[0] / data.size?.[1] || 1, 0.4), 2.5);
      document.body.style.setProperty('--game-ratio', String(ratio));
    }
    hear(data);
  };
  addEventListener('message', listen, { signal });
  return (message) => frame.contentWindow?.postMessage(message, '*');
}
