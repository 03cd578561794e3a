import { KIB, MIB } from './units';

export const LIMITS = {
  /** Room for three hours of Tidehook as a JSON list, about 10 MB. */
  finishBodyBytes: 16 * MIB,
  otherBodyBytes: 256 * KIB,
  nameGraphemes: 18,
  nameBytes: 200,
  reasonLength: 500,

  /** Rows on a board by default, and in a finish reply or a stream event. */
  topRows: 25,
  pageRows: 100,
  aroundRows: 11,
  podiumRows: 3,
  recentRuns: 20,
  eventPage: 1000,

  /** How long a finish waits for its verdict before answering `verification_pending`. */
  verdictWaitMs: 5000,

  /**
   * Where batches and pages are cut. NATS takes 1 MiB a message; the rest is room for framing. The
   * longest log, 648 KB, is larger than this and so travels alone.
   */
  messageBytes: 512 * KIB,
} as const;
