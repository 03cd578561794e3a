export * from './batcher';
export * from './bus';
export * from './job-queue';
export * from './job-transport';
export * from './nats-transport';
export * from './unavailable';
export { Printed } from './wire';
