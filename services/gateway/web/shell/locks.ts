/** Web Locks are missing over plain HTTP, and refused where the visitor blocks storage. */
export const webLocks: Promise<LockManager | undefined> = Promise.resolve(
  navigator.locks?.query().then(
    () => navigator.locks,
    () => undefined,
  ),
);
