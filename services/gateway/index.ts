import { setTimeout as sleep } from 'node:timers/promises';
import { GATEWAY_LIMITS } from '#contracts';
import { NatsTransport } from '#messaging';
import { explainListenError, Host, startHosted, type Start } from '#runtime';
import { createApp } from './app';
import { prepareDrain } from './http/drain';
import { LiveBoards } from './routes/boards/live-boards';
import { Finishes } from './routes/runs/finishes';

export const start: Start = (settings, substitutes = {}) => {
  const host = new Host('gateway', settings, substitutes);
  return startHosted(host, async () => {
    const app = await createApp(host);
    const strategy = new NatsTransport(host.bus, host.log);
    strategy.wildcards = [app.get(Finishes).gatewayId];
    // It subscribes at once and is ready only with NATS, which the pages need not wait for.
    void app.connectMicroservice({ strategy }).listen();
    const drain = prepareDrain(app.getHttpServer());
    await app
      .listen({ port: settings.port, host: settings.host, backlog: GATEWAY_LIMITS.listenBacklog })
      .catch((error: unknown) => {
        throw explainListenError(error, '', settings.host, settings.port);
      });
    substitutes.booted?.(app);
    return {
      async stop() {
        await sleep(settings.drainDelayMs);
        await drain(() => app.get(LiveBoards).close());
        await app.close();
      },
    };
  });
};
