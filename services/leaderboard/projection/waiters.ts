/** Requests that are held until the rankings satisfy them. */
export class Waiters {
  private readonly waiting = new Set<() => void>();

  /** Whether `isMet`, tried now and at each `check`, holds within the time. */
  until(isMet: () => boolean, withinMs: number): Promise<boolean> {
    if (isMet()) return Promise.resolve(true);
    return new Promise((resolve) => {
      const settle = (met: boolean): void => {
        clearTimeout(timer);
        this.waiting.delete(check);
        resolve(met);
      };
      const check = (): void => {
        if (isMet()) settle(true);
      };
      const timer = setTimeout(settle, withinMs, false);
      this.waiting.add(check);
    });
  }

  check(): void {
    for (const check of this.waiting) check();
  }
}
