import { formatScore, type Client } from '#client';
import type { Cell } from './output';

export type PrintScore = (run: { game: string; score: number | string | null }) => Cell;

/** A game without a `scoreFormat` keeps plain numbers, which scripts can read. */
export async function scorePrinter(client: Client): Promise<PrintScore> {
  const { games } = await client.games();
  const formats = new Map(games.map(({ slug, scoreFormat }) => [slug, scoreFormat]));
  return ({ game, score }) => {
    const format = formats.get(game);
    return format && score !== null ? formatScore(score, format) : score;
  };
}
