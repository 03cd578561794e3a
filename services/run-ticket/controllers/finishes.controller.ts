import { Controller } from '@nestjs/common';
import { refuse, type Answer, type FinishEvents, type Passed, type Submitted } from '#contracts';
import { Bus, Hears, Unavailable } from '#messaging';
import { Log } from '#runtime';
import { Runs } from '../commands/runs';
import { Jobs } from '../delivery/jobs';
import { Broadcaster } from '../log/broadcaster';
import { eachByItself } from './each-by-itself';

/** The third link of a finish's chain: it decides, and the commit's broadcast is the next. */
@Controller()
export class FinishesController {
  constructor(
    private readonly runs: Runs,
    private readonly jobs: Jobs,
    private readonly broadcaster: Broadcaster,
    private readonly bus: Bus,
    private readonly log: Log,
  ) {}

  @Hears('replayed')
  async replayed(passed: Passed[]): Promise<void> {
    const toRank = new Set<Passed>();
    const answers = await eachByItself(passed, this.log, async (each) => {
      const answer = await this.runs.submit(each.finish, each).catch(asRefusal);
      if (this.goesOn(each, answer)) toRank.add(each);
      return answer;
    });

    // One message holds the finishes of one gateway.
    const answered: FinishEvents['answered'] = passed.flatMap((each, index) =>
      each.finish.waiter && !toRank.has(each)
        ? { id: each.finish.waiter.id, answer: answers[index] }
        : [],
    );
    if (answered.length > 0) this.bus.emit('answered', answered, passed[0].finish.waiter?.gateway);
  }

  @Hears('replaying')
  replaying(runIds: string[]): Promise<void> {
    return this.jobs.postpone(runIds);
  }

  /** Sends a run on to the leaderboard, if it was stored just now together with its verdict. */
  private goesOn({ finish: { waiter, trace } }: Passed, answer: Answer<Submitted>): boolean {
    if (!waiter || waiter.wants === 'stored' || !answer.ok) return false;
    const { position, latest, repeat } = answer.value;
    waiter.trace = trace;
    return !repeat && latest > position && this.broadcaster.attach(latest, waiter);
  }
}

/** The gateway then asks again, and perhaps another replica. */
function asRefusal(error: unknown): Answer<never> {
  if (error instanceof Unavailable) return refuse('unavailable', error.message);
  throw error;
}
