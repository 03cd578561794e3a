/** `replayboard/client` */
export type * from '../contracts/admin';
export type * from '../contracts/api';
export type * from '../contracts/published-events';
export type { Problem } from '#contracts';
export type { AccountClient } from './account';
export { newIdempotencyKey, type ActOptions, type AdminClient } from './admin';
export { createClient, type Client, type WatchOptions } from './client';
export { ReplayboardError, type ClientErrorCode } from './error';
export type * from './queries';
export type { CallOptions } from './retries';
export type { TidehookAction, TidehookObservation, TidehookRun } from './tidehook-run';
export type { ClientOptions } from './transport';
