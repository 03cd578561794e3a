/** Every limit and time-out of the services, each with its unit in its name and its reason beside it. */
export * from './api';
export * from './boards';
export * from './check';
export * from './delivery';
export * from './feed';
export * from './gateway';
export * from './live';
export * from './log';
export * from './platforms';
export * from './stats';
export * from './webhooks';
export * from './runtime';
export * from './programs';
export { DAY_MS } from './units';
