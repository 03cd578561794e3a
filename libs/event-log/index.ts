export * from './log-reader';
export * from './subscription';
export * from './upcast';
