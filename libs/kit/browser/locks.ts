/** Web Locks are missing over plain HTTP, and refused where the visitor blocks storage. */
export function webLocks(): Promise<LockManager | undefined> {
  return (found ??= Promise.resolve(
    navigator.locks?.query().then(
      () => navigator.locks,
      () => undefined,
    ),
  ));
}

let found: Promise<LockManager | undefined> | undefined;
