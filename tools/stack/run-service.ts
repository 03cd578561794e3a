import type { ServiceName } from '#contracts';
import { runAsProcess, type Start } from '#runtime';

/** Loads no other service's code. */
export async function loadService(service: ServiceName): Promise<Start> {
  return ((await import(`../../services/${service}/index.js`)) as { start: Start }).start;
}

/** Turns this process into one service. */
export async function runService(service: ServiceName): Promise<void> {
  await runAsProcess(await loadService(service));
}
