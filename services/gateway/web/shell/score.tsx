import type { VNode } from 'preact';
import { formatScore } from '#client';
import { useGames } from './view';

/** By its game's `scoreFormat`. `game` is a slug. */
export function Score({ of, game }: { of: number; game: string | undefined }): VNode {
  const format = useGames().data?.games.find(({ slug }) => slug === game)?.scoreFormat;
  return <>{formatScore(of, format)}</>;
}
