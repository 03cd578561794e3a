/** Runs a service for a test stack. Nothing else can set its clock or seeds, or make up a score. */
import type { INestApplicationContext } from '@nestjs/common';
import type { ServiceName } from '#contracts';
import { runAsProcess, steadyClock, type Running, type Settings } from '#runtime';
import { answerCalls } from './control-calls';
import { obeyControls } from './controls';
import { oneAtATime } from './one-at-a-time';
import { loadService } from './run-service';
import type { DatedScore } from './seeded-scores';

export type ServiceCalls = {
  /** Stops the service but not its process, which keeps its code loaded. */
  halt(): Promise<void>;
  /** Starts it anew, with nothing in its memory. */
  resume(): Promise<void>;
  /** For the gateway. */
  forgetModes(): Promise<void>;
  /** For run-ticket. */
  seedScores(scores: DatedScore[]): Promise<{ runId: string }[]>;
};

const service = process.argv[2] as ServiceName;
const dir = process.env.TEST_CONTROLS_DIR as string;
const controls = obeyControls(dir, () => steadyClock.now());

async function startControlled(settings: Settings): Promise<Running> {
  const start = await loadService(service);
  const hasPools = service === 'run-ticket' || service === 'leaderboard';
  const reusePools = hasPools ? (await import('./kept-pools.js')).keepPools() : undefined;
  const inTurn = oneAtATime();
  let app: INestApplicationContext;
  let running: Running | undefined;
  const resume = (): Promise<void> =>
    inTurn(async () => {
      reusePools?.();
      running ??= await start(settings, { ...controls, booted: (booted) => (app = booted) });
    });
  const halt = (): Promise<void> =>
    inTurn(async () => {
      await running?.stop();
      running = undefined;
    });
  const seedScores: ServiceCalls['seedScores'] = (scores) =>
    inTurn(async () => (await import('./seeded-scores.js')).storeScores(app, scores));
  const forgetModes = (): Promise<void> =>
    inTurn(async () => {
      const { Games } = await import('../../services/gateway/routes/games/games.js');
      app.get(Games).published.clear();
    });

  await answerCalls<ServiceCalls>(dir, service, { halt, resume, forgetModes, seedScores });
  await resume();
  return { stop: halt };
}

void runAsProcess(startControlled);
