export type * from './game';
export * from './registry';
