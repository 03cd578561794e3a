import { Injectable } from '@nestjs/common';
import { Engines } from '#catalogue';
import {
  DELIVERY_LIMITS,
  type Finish,
  type Job,
  type Passed,
  type Replayed,
  type Verdict,
} from '#contracts';
import { Batcher, Bus, cutIntoBatches } from '#messaging';
import { Tally } from './tally';

const { ackWaitMs, batchPatienceMs, expectedMs, replayingMs, slowReplayMs } = DELIVERY_LIMITS;

/** Runs in, verdicts out. It needs no database, and keeps nothing that it could not lose. */
@Injectable()
export class Verifier {
  private readonly verdicts = new Batcher<Verdict, void>(
    async (verdicts) => {
      await this.bus.request('run-ticket.verdicts', verdicts);
      return [];
    },
    { patienceMs: batchPatienceMs, weigh: (verdict) => Buffer.byteLength(JSON.stringify(verdict)) },
  );

  constructor(
    private readonly bus: Bus,
    private readonly engines: Engines,
    private readonly tally: Tally,
  ) {}

  /** Passes finishes on to run-ticket: with their verdicts if those come quickly, and else without. */
  async pass(finishes: Finish[]): Promise<void> {
    const [{ game, rulesVersion }] = finishes;
    // run-ticket takes a finish's word for the rules that replayed it.
    if (finishes.some((each) => each.game !== game || each.rulesVersion !== rulesVersion)) return;
    if (this.engines.line(finishes[0]).expectedMs(finishes.length) > expectedMs) {
      this.tally.asked(game, 'declined', finishes.length);
      return this.bus.emit(
        'replayed',
        finishes.map((finish) => ({ finish })),
      );
    }

    let isLate = false;
    let timer = setTimeout(() => {
      isLate = true;
      this.bus.emit(
        'replayed',
        finishes.map((finish) => ({ finish, replaying: true })),
      );
      const runIds = finishes.map(({ runId }) => runId);
      timer = setInterval(() => this.bus.emit('replaying', runIds), replayingMs);
    }, slowReplayMs);
    const replays = await this.replay(finishes).finally(() => clearTimeout(timer));
    this.tally.asked(game, isLate ? 'late' : 'answered', finishes.length);
    const passed = finishes.map((finish, index) => ({ finish, replayed: replays[index] }));
    for (const batch of cutIntoBatches<Passed>(passed, { weigh: bytesOf }))
      this.bus.emit('replayed', batch);
  }

  /** For jobs from the queue, which are acknowledged only once their verdicts are committed. */
  async judge(jobs: Job[]): Promise<void> {
    const runIds = jobs.map(({ runId }) => runId);
    const timer = setInterval(() => this.bus.emit('replaying', runIds), ackWaitMs / 3);
    const replays = await this.replay(jobs).finally(() => clearInterval(timer));
    await Promise.all(
      jobs.map(({ runId, request, hash, trace }, index) =>
        this.verdicts.add({ runId, request, hash, trace, ...replays[index] }),
      ),
    );
  }

  private async replay(runs: (Job | Finish)[]): Promise<Replayed[]> {
    const inputs = runs.map(({ game, rulesVersion, mode, seed, log, durationMs, ticketAgeMs }) => {
      return { game, rulesVersion, mode, seed, log, durationMs, ticketAgeMs };
    });
    const start = performance.now();
    const replayed = await this.engines.line(runs[0]).replay(inputs);
    runs.forEach((run, index) => this.tally.replayed(run, replayed[index]));
    const replayMs = Math.ceil(performance.now() - start);
    return replayed.map(({ finding }) => ({ verifier: this.tally.verifierId, finding, replayMs }));
  }
}

/** At the most: JSON spells a control character in six bytes. */
function bytesOf({ finish }: Passed): number {
  return 6 * finish.log.length + DELIVERY_LIMITS.verdictBytes;
}
