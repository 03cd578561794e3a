/** Committed events, without their logs: a `LoggedEvent[]` in log order. */
export const EVENTS_SUBJECT = 'replayboard.events';

/** The JetStream work queue. Each message is a `Job[]`. */
export const JOB_QUEUE = {
  stream: 'REPLAYBOARD_JOBS',
  consumer: 'verifiers',
  subject: 'replayboard.jobs',
} as const;

export const SERVICES = ['gateway', 'run-ticket', 'replay-verifier', 'leaderboard'] as const;
export type ServiceName = (typeof SERVICES)[number];

/** The NATS subject of a request, whose name starts with the service that answers it. */
export function requestSubject(name: string): string {
  return `replayboard.${name}`;
}

/** Each service gets replies under its own prefix, so that NATS can keep others from reading them. */
export function inboxPrefix(service: ServiceName): string {
  return `_INBOX.${service}`;
}
