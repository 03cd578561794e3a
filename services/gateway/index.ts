import { setTimeout as sleep } from 'node:timers/promises';
import { explainListenError, Host, startHosted, type Start } from '#runtime';
import { createApp } from './app';
import { LiveBoards } from './boards/live-boards';
import { prepareDrain } from './http/drain';

/** With Node's 511, some of the clients that reconnect together after a restart wait seconds. */
const LISTEN_BACKLOG = 4096;

export const start: Start = (settings, substitutes = {}) => {
  const host = new Host('gateway', settings, substitutes);
  return startHosted(host, async () => {
    const app = await createApp(host);
    const drain = prepareDrain(app.getHttpServer());
    await app
      .listen({ port: settings.port, host: settings.host, backlog: LISTEN_BACKLOG })
      .catch((error: unknown) => {
        throw explainListenError(error, '', settings.host, settings.port);
      });
    return {
      async stop() {
        await sleep(settings.drainDelayMs);
        app.get(LiveBoards).close();
        await drain();
        await app.close();
      },
    };
  });
};
