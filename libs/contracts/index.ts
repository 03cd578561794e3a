export type * from './admin';
export * from './api';
export * from './errors';
export type * from './events';
export * from './limits';
export type * from './requests';
export * from './subjects';
export type * from './verification';
export * from './streams';
