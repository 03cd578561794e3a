import type { Summand, SummedBy } from '../dto/board-sums.dto';
import { defineEvent } from './definition';

/** All summed boards share one stream, since there may be only so many. */
export const BOARDS_STREAM = 'boards';

/** What a summed board adds up. It never changes. */
export interface BoardTerms {
  slug: string;
  name: string;
  game: string;
  rulesVersion: number;
  /** Absent for a game without modes. */
  modes?: readonly string[];
  score: Summand;
  points?: readonly number[];
  by: SummedBy;
  teamBest?: number;
  /** It counts the runs that were submitted from this time, and before that one. */
  from?: string;
  to?: string;
}

export const BOARD_EVENTS = {
  BoardDefined: defineEvent<BoardTerms & { v: 1 }>({ v: 1 }),
  BoardDeleted: defineEvent<{ v: 1; slug: string }>({ v: 1 }),
};
