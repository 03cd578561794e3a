/**
 * The public HTTP API. Each shape is declared once, as a class in dto/. Only their types leave from
 * here, so that the client and the pages load none of Nest; the gateway has the classes from `#dto`.
 */
export type * from './dto/accounts.dto';
export type * from './dto/board-queries.dto';
export type * from './dto/board-sums.dto';
export type * from './dto/boards.dto';
export type * from './dto/competition.dto';
export type * from './dto/games.dto';
export type * from './dto/health.dto';
export type * from './dto/live.dto';
export type * from './dto/modes.dto';
export type * from './dto/runs.dto';
export type { Pace, PaceReason } from './pace';
export * from './roles';
export * from './vocabulary';
