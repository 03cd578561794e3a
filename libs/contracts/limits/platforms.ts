import { MIB } from './units';

/** What Replayboard asks of a Postgres or a NATS that somebody else runs. */
export const PLATFORM_LIMITS = {
  /** NATS's default `max_payload`. The longest log and every batch are sized to fit in it. */
  natsPayloadBytes: MIB,
  /** Where a stream must have a size, the first that the account can afford. Each holds any job. */
  queueBytes: [256 * MIB, 32 * MIB, 4 * MIB],

  /** TCP probes a silent Postgres connection after this. The system's default is two hours. */
  keepAliveMs: 5000,
  /** How often a long read checks that its server is still the one that new connections reach. */
  failoverCheckMs: 2000,
  /** `migrate` may run from far away, and nothing waits for it. */
  migrateConnectMs: 10_000,

  /** A dashboard's query, or its open transaction, holds up a migration for at most this long. */
  dashboardQueryMs: 60_000,
  /** Leaves the server's other connections to the services. */
  dashboardConnections: 10,
} as const;
