import type { Ruleset } from './verification';

/** The JetStream work queue. Each message is a `Job[]` of one ruleset. */
export const JOB_QUEUE = { stream: 'REPLAYBOARD_JOBS', subjects: 'replayboard.jobs.*' } as const;

/**
 * The stream of public events. It lies in a NATS account of its own, whose JetStream API the
 * services' account imports under `apiPrefix`.
 */
export const FEED_STREAM = {
  stream: 'REPLAYBOARD_FEED',
  subjects: 'replayboard.feed.>',
  apiPrefix: 'replayboard.feed-api',
} as const;

/** Where a message goes that the queue does not take: straight to one verifier, at most once. */
export const HANDOVER_SUBJECTS = 'replayboard.handover.*';

/** Such as `surge-v1`. It names the ruleset's consumer, and ends its subjects. */
export function rulesetName({ game, rulesVersion }: Ruleset): string {
  return `${game}-v${rulesVersion}`;
}

export function jobSubject(ruleset: Ruleset): string {
  return JOB_QUEUE.subjects.replace('*', rulesetName(ruleset));
}

export function handoverSubject(ruleset: Ruleset): string {
  return HANDOVER_SUBJECTS.replace('*', rulesetName(ruleset));
}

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
