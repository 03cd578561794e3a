import type { VNode } from 'preact';
import type { GameSummary } from '#client';
import { useMode } from './names';

/** A page cannot open a ticket that needs the studio's server. */
export const playUrl = ({ pageUrl, paramsRequired }: GameSummary): string | null =>
  paramsRequired ? null : pageUrl;

/** It is there only if that level can be played here. */
export function PlayLink({ game, mode }: { game: GameSummary; mode?: string }): VNode | null {
  const url = playUrl(game);
  const { retired } = useMode({ game: game.slug, mode });
  if (!url || retired) return null;
  return (
    <a class="button primary" href={mode ? `${url}?${new URLSearchParams({ mode })}` : url}>
      Play {game.name}
    </a>
  );
}
