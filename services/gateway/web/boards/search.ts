import type { BoardFilter, Row } from '#client';
import { LIMITS } from '#contracts';
import { client, ifFound } from '../shell/server';
import { foldName } from './rows';

/** The API finds only an anonymous player by name, so the page reads this many rows itself. */
export const SEARCHED_ROWS = 1000;

/** The best players whose names contain `text`, and the anonymous player of that name at any rank. */
export async function findPlayers(
  filter: BoardFilter,
  text: string,
  signal: AbortSignal,
): Promise<Row[]> {
  const found: Row[] = [];
  for await (const row of client.allScores({ ...filter, per: 'player' }, { signal })) {
    if (foldName(row.name).includes(foldName(text))) found.push(row);
    if (row.rank >= SEARCHED_ROWS || found.length === LIMITS.topRows) break;
  }
  const exact = await ifFound(client.around({ ...filter, name: text, size: 1 }, { signal }));
  const more = exact?.scores.filter(({ id }) => !found.some((row) => row.id === id)) ?? [];
  return [...found, ...more].sort((a, b) => a.rank - b.rank);
}
