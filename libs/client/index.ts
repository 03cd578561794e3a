/** `replayboard/client` */
export type * from '../contracts/admin';
export type * from '../contracts/events';
export type {
  AcceptedRun,
  Around,
  Board,
  BoardWindow,
  Entry,
  FinishedRun,
  FirstStep,
  GameList,
  GameSummary,
  Health,
  Per,
  Placing,
  PlayerPage,
  Problem,
  Readiness,
  Replay,
  Row,
  Run,
  RunResult,
  RunStatus,
  Step,
  Ticket,
} from '#contracts';
export type { AdminClient } from './admin';
export { createClient, type Client } from './client';
export { ReplayboardError, type ClientErrorCode } from './error';
export type * from './queries';
export type { TidehookAction, TidehookObservation, TidehookRun } from './tidehook-run';
export type { CallOptions, ClientOptions } from './transport';
