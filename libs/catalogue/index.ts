export * from './catalogue';
export * from './catalogue.module';
export type { TimedFinding } from './engines/engine';
export * from './engines/engines';
export * from './field-names';
export * from './live/timing';
export * from './load';
export * from './pin-games';
export * from './game-bundle';
