export * from './batcher';
export * from './bus';
export * from './failures';
export * from './job-consumer';
export * from './job-queue';
export * from './nats-transport';
export * from './responder';
export * from './verifiers';
