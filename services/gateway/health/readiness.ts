import type { Readiness } from '#contracts';
import type { Host } from '#runtime';
import { nullIfUnavailable } from '../deadline';

const PING_MS = 1000;

export async function checkReadiness({ bus, stopping }: Host): Promise<Readiness> {
  const nats = bus.connected;
  const [runTicket, leaderboard, verifiers] = nats
    ? await Promise.all([
        bus.request('run-ticket.ping', null, { withinMs: PING_MS }).catch(nullIfUnavailable),
        bus.request('leaderboard.ping', null, { withinMs: PING_MS }).catch(nullIfUnavailable),
        bus.requestAll('replay-verifier.status', null, PING_MS, 1).catch(() => []),
      ])
    : [null, null, []];

  const state = (up: boolean, known = true): 'up' | 'down' | 'unknown' =>
    known ? (up ? 'up' : 'down') : 'unknown';
  const witnesses = [runTicket, leaderboard].filter((ping) => ping !== null);
  const parts = {
    gateway: state(!stopping),
    nats: state(nats),
    postgres: state(
      witnesses.every((ping) => ping.postgres),
      witnesses.length > 0,
    ),
    'run-ticket': state(runTicket !== null, nats),
    'replay-verifier': state(verifiers.length > 0, nats),
    leaderboard: state(leaderboard !== null, nats),
  };
  return { ok: Object.values(parts).every((part) => part === 'up'), parts };
}
