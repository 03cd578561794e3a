export * from './host';
export * from './logger';
export * from './microservice';
export * from './package-root';
export * from './process';
export * from './repeat';
export * from './settings';
export * from './surroundings';
export { SettingError, type ApiKey, type Budgets } from './setting-values';
