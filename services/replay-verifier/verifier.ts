import { Injectable } from '@nestjs/common';
import { Engines } from '#catalogue';
import {
  DELIVERY_LIMITS,
  extraBytes,
  type Finish,
  type Job,
  type Passed,
  type Replayed,
  type Verdict,
} from '#contracts';
import { Batcher, Bus, cutIntoBatches } from '#messaging';
import { Inputs } from './inputs';
import { Tally } from './tally';

const { ackWaitMs, batchPatienceMs, expectedMs, replayingMs, slowReplayMs } = DELIVERY_LIMITS;

/** After an erasure or a restore, which has taken the run too. */
const NO_LONGER_STORED = { error: 'its mode’s data or its params are no longer stored' };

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
    private readonly inputs: Inputs,
    private readonly engines: Engines,
    private readonly tally: Tally,
  ) {}

  /** Passes finishes on to run-ticket: with their verdicts if those come quickly, and else without. */
  async pass(finishes: Finish[]): Promise<void> {
    const [{ game, rulesVersion }] = finishes;
    // run-ticket takes a finish's word for the rules that replayed it.
    if (finishes.some((each) => each.game !== game || each.rulesVersion !== rulesVersion)) return;
    const passed = finishes.map((finish): Passed => ({ finish }));
    if (this.engines.line(finishes[0]).expectedMs(finishes.length) > expectedMs) {
      this.tally.asked(game, 'declined', finishes.length);
      return this.passOn(passed);
    }

    const open = (): Passed[] => passed.filter(({ replayed }) => !replayed);
    let isLate = false;
    let timer = setTimeout(() => {
      isLate = true;
      this.passOn(passed.map((each) => (each.replayed ? each : { replaying: true, ...each })));
      const runIds = (): string[] => open().map(({ finish }) => finish.runId);
      timer = setInterval(() => this.bus.emit('replaying', runIds()), replayingMs);
    }, slowReplayMs);
    const replays = passed.map(async (each) => {
      each.replayed = await this.replay(each.finish);
      if (isLate) this.passOn([each]);
    });
    await Promise.all(replays).finally(() => clearTimeout(timer));
    this.tally.asked(game, isLate ? 'late' : 'answered', finishes.length);
    if (!isLate) this.passOn(passed);
  }

  /** For jobs from the queue, which are acknowledged only once their verdicts are committed. */
  async judge(jobs: Job[]): Promise<void> {
    const runIds = jobs.map(({ runId }) => runId);
    const timer = setInterval(() => this.bus.emit('replaying', runIds), ackWaitMs / 3);
    const verdicts = jobs.map(async (job) => {
      const { runId, request, hash, trace } = job;
      await this.verdicts.add({ runId, request, hash, trace, ...(await this.replay(job)) });
    });
    await Promise.all(verdicts).finally(() => clearInterval(timer));
  }

  private passOn(passed: Passed[]): void {
    for (const batch of cutIntoBatches(passed, { weigh: bytesOf }))
      this.bus.emit('replayed', batch);
  }

  private async replay(run: Job | Finish): Promise<Replayed> {
    const start = performance.now();
    const input = run.modeHash || run.vouched ? await this.inputs.fetch(run) : this.inputs.of(run);
    if (!input) return { verifier: this.tally.verifierId, finding: NO_LONGER_STORED };
    const line = this.engines.line(run);
    let timed = await line.replay(input);
    // The game's clock may be what hung, and that must not cost the player their run.
    if (input.sightings && 'error' in timed.finding)
      timed = await line.replay({ ...input, sightings: undefined });
    this.tally.replayed(run, timed);
    const replayMs = Math.ceil(performance.now() - start);
    return { verifier: this.tally.verifierId, finding: timed.finding, replayMs };
  }
}

/** At the most: JSON spells a control character in six bytes. */
function bytesOf({ finish }: Passed): number {
  return 6 * finish.log.length + extraBytes(finish) + DELIVERY_LIMITS.verdictBytes;
}
