import { createContext, Script } from 'node:vm';

export const OUT_OF_TIME = Symbol('out of time');

const CALL = new Script('work()');
const context = createContext({});

/** Runs a game's own code, and stops it if it takes too long. Only `vm` can stop a loop. */
export function withinMs<T>(timeout: number, work: () => T): T | typeof OUT_OF_TIME {
  context.work = work;
  try {
    return CALL.runInContext(context, { timeout });
  } catch (error) {
    if ((error as NodeJS.ErrnoException)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') {
      return OUT_OF_TIME;
    }
    throw error;
  } finally {
    context.work = undefined;
  }
}
