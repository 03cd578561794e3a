/** Runs a service for a test stack. Nothing else substitutes the clock, the seeds or the engine. */
import { randomInt } from 'node:crypto';
import type { ServiceName } from '#contracts';
import { obeyControls } from './controls';
import { runService } from './run-service';

export interface TestOrders {
  controlsDir: string;
  engineFile?: string;
  reconciler?: boolean;
}

const { controlsDir, ...rest } = JSON.parse(process.env.TEST_ORDERS as string) as TestOrders;
const { now, takeSeed } = obeyControls(controlsDir);
const newSeed = (): number => takeSeed() ?? randomInt(2 ** 32);

void runService(process.argv[2] as ServiceName, { ...rest, now, newSeed });
