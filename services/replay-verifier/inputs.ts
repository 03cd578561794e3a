import { Injectable } from '@nestjs/common';
import { Catalogue, ModeData } from '#catalogue';
import { GAME_LIMITS, type EngineInput, type RunInput } from '#contracts';
import { Batcher, Bus } from '#messaging';

/** Completes what a message says of a run. It takes a mode's data and `params` only from run-ticket. */
@Injectable()
export class Inputs {
  private readonly params = new Batcher(
    (runIds: string[]) => this.bus.request('run-ticket.params', runIds),
    // As text within JSON, each quotation mark takes two bytes.
    { weigh: () => 2 * GAME_LIMITS.paramsBytes },
  );

  constructor(
    private readonly bus: Bus,
    private readonly catalogue: Catalogue,
    private readonly modeData: ModeData,
  ) {}

  /** For a run that has neither. */
  of(run: RunInput): EngineInput {
    const { game, rulesVersion, mode, seed, log, durationMs, ticketAgeMs, sightings } = run;
    const liveLimits = sightings && this.catalogue.find(game)?.liveLimits;
    return { game, rulesVersion, mode, seed, log, durationMs, ticketAgeMs, sightings, liveLimits };
  }

  /** Undefined if the log no longer has one of them. */
  async fetch(run: RunInput): Promise<EngineInput | undefined> {
    const { runId, modeHash, vouched } = run;
    const [modeData, params] = await Promise.all([
      modeHash ? this.modeData.get(modeHash) : undefined,
      vouched ? this.params.add(runId) : undefined,
    ]);
    if (params === null || (modeHash && modeData === undefined)) return undefined;
    return { modeData, params: params && (JSON.parse(params) as unknown), ...this.of(run) };
  }
}
