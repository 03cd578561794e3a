import type { BuiltInGame } from '../game';
import { bots } from './bots';
import { MAX_DURATION_MS } from './constants';
import { guide } from './guide';
import { rules } from './rules';

export const game: BuiltInGame = {
  slug: 'surge',
  name: 'Surge',
  genre: 'puzzle',
  description: 'Slide and merge tiles in a five-by-five well while new rows push up from below.',
  goal: 'Chain merges for points, and keep the top row clear for each rise.',
  guide,
  ticketTtlMs: MAX_DURATION_MS,
  rulesVersion: 1,
  rules: { 1: rules },
  rowFields: ['level', 'bestTile', 'merges'],
  bots,
};
