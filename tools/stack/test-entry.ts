/** Runs a service for a test stack. Nothing else substitutes the clock or the seeds. */
import { randomInt } from 'node:crypto';
import type { ServiceName } from '#contracts';
import { steadyClock } from '#runtime';
import { obeyControls } from './controls';
import { runService } from './run-service';

const { now, takeSeed } = obeyControls(process.env.TEST_CONTROLS_DIR as string, () =>
  steadyClock.now(),
);
const newSeed = (): number => takeSeed() ?? randomInt(2 ** 32);

void runService(process.argv[2] as ServiceName, { now, newSeed });
