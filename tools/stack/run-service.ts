import type { ServiceName } from '#contracts';
import { runAsProcess, type Start, type Substitutes } from '#runtime';

/** Turns this process into one service, and loads no other's code. */
export async function runService(service: ServiceName, substitutes?: Substitutes): Promise<void> {
  const { start } = (await import(`../../services/${service}/index.js`)) as { start: Start };
  await runAsProcess(start, substitutes);
}
