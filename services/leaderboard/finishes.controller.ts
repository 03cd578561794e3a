import { Controller } from '@nestjs/common';
import type { Committed, RunVerified, LoggedEvent, Waiter } from '#contracts';
import { Bus, Hears } from '#messaging';
import { FeedPublisher } from './feed/publisher';
import { Projector } from './projections/projector';
import { RunStandings } from './reads/run-standings';

type WaitedFor = LoggedEvent<RunVerified> & { waiter: Waiter };

/** The last link of a finish's chain. Every replica ranks the run, and its gateway takes the first word. */
@Controller()
export class FinishesController {
  constructor(
    private readonly projector: Projector,
    private readonly standings: RunStandings,
    private readonly feed: FeedPublisher,
    private readonly bus: Bus,
  ) {}

  @Hears('committed', { everyReplica: true })
  async committed(events: Committed[]): Promise<void> {
    this.projector.hear(events);
    this.feed.hear(events);

    // A message holds the top of each board that its runs are on, so it keeps to one board.
    const groups = new Map<string, WaitedFor[]>();
    for (const event of events.filter((each): each is WaitedFor => each.waiter !== undefined)) {
      const { game, rulesVersion, mode, competition, round } = event.data.submission;
      const key = `${event.waiter.gateway} ${game} ${rulesVersion} ${competition} ${round} ${mode}`;
      const group = groups.get(key);
      if (group) group.push(event);
      else groups.set(key, [event]);
    }
    await Promise.all([...groups.values()].map((verdicts) => this.rank(verdicts)));
  }

  private async rank(verdicts: WaitedFor[]): Promise<void> {
    const positions = verdicts.map(({ position }) => ({
      position: position - 1,
      latest: position,
    }));
    const withTops = verdicts.some(({ waiter }) => waiter.wants === 'top');
    const { runs, tops } = await this.standings.of(positions, true, withTops);
    const ids = verdicts.map(({ waiter }) => waiter.id);
    this.bus.emit('ranked', { ids, runs, tops }, verdicts[0].waiter.gateway);
  }
}
