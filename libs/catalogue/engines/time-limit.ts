import pidusage from 'pidusage';
import { ENGINE_LIMITS } from '#contracts';

const { tickMs, wallClockLimits } = ENGINE_LIMITS;

/**
 * Calls `expire` once a process has used `limitMs` of CPU time from now on, or has had several times
 * that to do so. Waiting is counted in ticks and not read off a clock, since the time that this
 * process spends frozen must not fail an honest run. Gives the function that cancels it.
 */
export function afterWorkingFor(limitMs: number, pid: number, expire: () => void): () => void {
  let waitedMs = 0;
  let cpuAtStartMs: number | undefined;
  let isOver = false;
  const cancel = (): void => {
    isOver = true;
    clearInterval(timer);
  };
  const end = (): void => {
    if (!isOver) expire();
    cancel();
  };
  const timer = setInterval(() => {
    waitedMs += tickMs;
    if (waitedMs >= wallClockLimits * limitMs) return end();
    // The first tick is not charged, so that a short run costs no reading.
    if (cpuAtStartMs !== undefined && waitedMs < limitMs) return;
    pidusage(pid).then(
      ({ ctime }) => ctime - (cpuAtStartMs ??= ctime) >= limitMs && end(),
      // It has ended, which its engine is about to hear.
      () => undefined,
    );
  }, tickMs);
  return cancel;
}
