import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 200;
export const RECOVERY_LIMIT_MS = 30_000;
const PATIENCE_MS = 2 * RECOVERY_LIMIT_MS;

export class NeverCame extends Error {}

/** Looks until it finds something. */
export async function waitFor<T>(
  what: string,
  look: () => T | Promise<T>,
  patienceMs = PATIENCE_MS,
): Promise<Exclude<NonNullable<T>, false>> {
  const deadline = performance.now() + patienceMs;
  for (; performance.now() < deadline; await sleep(POLL_MS)) {
    const found = await look();
    if (found) return found as Exclude<NonNullable<T>, false>;
  }
  throw new NeverCame(`waited ${patienceMs / 1000} s for ${what}`);
}
