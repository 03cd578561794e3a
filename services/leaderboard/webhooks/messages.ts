import { Injectable } from '@nestjs/common';
import {
  accountKey,
  runIdOf,
  type AnnouncedRun,
  type AnnouncedStandings,
  type LoggedEvent,
  type MentionedRun,
  type RoundFinalized,
  type RunSubmitted,
  type RunVerified,
  type SubmissionRef,
  type WebhookData,
  type WebhookEvent,
  type WebhookMessage,
} from '#contracts';
import { NameFilters } from '#event-store';
import { History } from '../feed/history';
import { roundOf } from '../feed/public-events';
import { isForgotten } from './announcements';
import { Lookups } from './lookups';
import type { Delivery } from './outbox';

const EXCLUDED = 'a removed player';

/**
 * Writes a delivery's message at each attempt, so that no copy of a name outlives an erasure.
 * Discord shows it to people, so it also leaves out the names that moderators or the filter keep
 * off the boards.
 */
@Injectable()
export class Messages {
  constructor(
    private readonly lookups: Lookups,
    private readonly history: History,
    private readonly filters: NameFilters,
  ) {}

  /** Undefined if it is no longer to be sent. */
  async of(delivery: Delivery): Promise<WebhookMessage | undefined> {
    const { type, position, createdAt, webhookId } = delivery;
    if (position === null)
      return { type: 'webhook.test', timestamp: createdAt.toISOString(), data: { webhookId } };
    const [event] = await this.history.events([position]);
    if (isForgotten(event)) return undefined;
    const ofRun = 'submission' in event.data && type !== 'run.disqualified' && event.data;
    if (ofRun && (await this.isWithheld(ofRun.submission, delivery))) return undefined;
    const data = await this.dataOf(event, delivery);
    return { type, timestamp: event.at, data } as WebhookMessage;
  }

  private async dataOf(event: LoggedEvent, delivery: Delivery): Promise<WebhookData[WebhookEvent]> {
    switch (event.type) {
      case 'RunVerified':
      case 'RunRejected':
      case 'RunFailed': {
        const verdict = event.type === 'RunVerified' && event;
        if (verdict && delivery.type === 'run.flagged')
          return { ...(await this.run(event, delivery)), flags: verdict.data.flags };
        if (verdict && delivery.type !== 'run.rescored') return this.verdict(verdict, delivery);
        const past = (await this.history.pasts([event])).get(event.position)!;
        const score = verdict ? verdict.data.score : null;
        return {
          ...(await this.run(event, delivery)),
          score,
          previousScore: past.verdict?.score ?? null,
        };
      }
      case 'RunDisqualified':
      case 'RunReinstated':
        return {
          ...(await this.run(event, delivery)),
          reason: event.data.reason,
          actor: event.metadata.actor,
        };
      case 'RunFlagged': {
        const { flag, copiedFrom } = event.data;
        return { ...(await this.run(event, delivery)), flags: [flag], copiedFrom };
      }
      case 'RoundOpened': {
        const { title, seed, seedCommitment } = event.data;
        return { ...roundOf(event.data), name: title, seed, seedCommitment };
      }
      case 'RoundFinalized':
      case 'RoundAmended':
        return this.standings(event, delivery);
      case 'PlayerBanned':
      case 'PlayerUnbanned': {
        const player = await this.player(event.data, delivery);
        return { ...player, reason: event.data.reason, actor: event.metadata.actor };
      }
      case 'PlayerRenamed':
        return this.player({ ...event.data, player: accountKey(event.data.playerId) }, delivery);
      // An anonymous player has no id, so a receiver finds what to forget by their runs.
      case 'PlayerErased': {
        const { playerId = null, positions } = event.data;
        return { playerId, runIds: await this.history.erasedRuns(positions) };
      }
      default:
        throw new Error(`event ${event.position}, a ${event.type}, has no message`);
    }
  }

  private async run(
    event: {
      stream: string;
      data: { submission: SubmissionRef };
    },
    delivery: Delivery,
  ): Promise<AnnouncedRun> {
    const { submission } = event.data;
    const { game, rulesVersion, mode, competition, round, at } = submission;
    return {
      runId: runIdOf(event.stream),
      ...{ game, rulesVersion, mode, competition, round },
      ...(await this.player(submission, delivery)),
      submittedAt: at,
    };
  }

  private async verdict(
    event: LoggedEvent<RunVerified>,
    delivery: Delivery,
  ): Promise<WebhookData['run.verified' | 'record.broken']> {
    const { score, durationMs, result, flags, pace = 'open' } = event.data;
    const verdict = {
      ...(await this.run(event, delivery)),
      score,
      durationMs,
      result,
      flags,
      pace,
    };
    const { previous } = delivery;
    if (!previous) return verdict;
    const [beaten] = await this.history.events<RunSubmitted>([previous.position]);
    const record = { runId: runIdOf(beaten.stream), score: previous.score };
    return { ...verdict, previous: await this.mention(record, beaten, delivery) };
  }

  private async standings(
    event: LoggedEvent & Pick<RoundFinalized, 'data'>,
    delivery: Delivery,
  ): Promise<AnnouncedStandings> {
    const declared = event.data;
    const runIds = declared.top.map(({ runId }) => runId);
    const entries = await this.lookups.entries(declared, runIds);
    const top: AnnouncedStandings['top'] = [];
    for (const run of declared.top) {
      const entry = entries.find(({ stream }) => runIdOf(stream) === run.runId);
      top.push({ rank: top.length + 1, ...(await this.mention(run, entry, delivery)) });
    }
    const { total, digest } = declared;
    const opened = (await this.history.openings([event])).get(event.position)!;
    return { ...roundOf(opened), name: opened.title, total, digest, top };
  }

  private async mention(
    run: Pick<MentionedRun, 'runId' | 'score'>,
    submitted: LoggedEvent<RunSubmitted> | undefined,
    delivery: Delivery,
  ): Promise<MentionedRun> {
    if (!submitted || submitted.erased) return { ...run, name: null, playerId: null };
    if (await this.isWithheld(submitted, delivery))
      return { ...run, name: EXCLUDED, playerId: null };
    return { ...run, ...(await this.player(submitted.data, delivery)) };
  }

  private async player(
    then: { name: string; player: string },
    { format }: Delivery,
  ): Promise<{ name: string; playerId: string | null }> {
    const now = await this.lookups.playerNow(then);
    if (format === 'discord')
      now.name = (await this.filters.current()).shown(then.player, now.name);
    return now;
  }

  private async isWithheld(
    submission: { position: number },
    { format }: Delivery,
  ): Promise<boolean> {
    return format === 'discord' && this.lookups.isExcluded(submission);
  }
}
