import { RUNTIME_LIMITS } from '#contracts';
import type { Bus } from '#messaging';
import type { Running } from './host';
import { repeat } from './repeat';
import type { SteadyClock } from './steady-clock';
import type { Log } from './surroundings';

/** After a jump of the machine's clock, asks for Postgres's time until that settles who is right. */
export function watchClock(clock: SteadyClock, bus: Bus, log: Log): Running {
  let wasOff = false;
  return repeat(log, 'checking the clock', RUNTIME_LIMITS.clockCheckMs, async () => {
    const jumpMs = clock.jumpMs();
    if (jumpMs !== 0 && !wasOff) log.warn({ jumpMs }, 'the clock jumped; counting on without it');
    if (jumpMs === 0 && wasOff) log.info('the clock is right again');
    wasOff = jumpMs !== 0;
    if (!wasOff) return;
    const options = { withinMs: RUNTIME_LIMITS.clockCheckMs };
    if (clock.settleBy(await bus.request('run-ticket.time', null, options))) {
      log.info({ jumpMs }, 'Postgres agrees with the clock; following it');
    }
  });
}
