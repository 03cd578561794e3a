import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Counter, Registry } from 'prom-client';
import { Catalogue } from '#catalogue';
import { WEBHOOK_LIMITS } from '#contracts';
import { signingSecrets } from '#domain';
import { Clock, FailureLog, Log, repeat, Settings, type Running } from '#runtime';
import { discordBody } from './discord';
import { Hooks } from './hooks';
import { Lookups } from './lookups';
import { Messages } from './messages';
import { Outbox, type Delivery } from './outbox';
import { retryPauseS } from './retries';
import { Sender, type Outcome } from './sender';
import { signedHeaders } from './signature';

/** Sends what is due. Each hook has workers of its own, so that none waits for another's receiver. */
@Injectable()
export class Courier implements OnModuleInit, OnModuleDestroy {
  /** Each worker, with the id of its hook. */
  private readonly workers = new Map<Promise<void>, string>();
  private readonly sender: Sender;
  private readonly failures: FailureLog;
  private readonly attempts: Counter<'outcome'>;
  private loops: Running[] = [];
  private state: 'running' | 'stopping' | 'cut-off' = 'running';

  constructor(
    private readonly outbox: Outbox,
    private readonly hooks: Hooks,
    private readonly messages: Messages,
    private readonly lookups: Lookups,
    private readonly clock: Clock,
    private readonly log: Log,
    private readonly catalogue: Catalogue,
    settings: Settings,
    metrics: Registry,
  ) {
    this.sender = new Sender(settings.webhookAllowPrivate);
    this.failures = new FailureLog(log, 'sending webhooks');
    this.attempts = new Counter({
      name: 'replayboard_webhook_attempts_total',
      help: 'Requests to webhooks’ receivers. The outcome is delivered, retried, or failed for good.',
      labelNames: ['outcome'],
      registers: [metrics],
    });
  }

  onModuleInit(): void {
    this.loops = [
      repeat(this.log, 'looking for due webhooks', WEBHOOK_LIMITS.dueMs, async () => {
        for (const webhookId of await this.outbox.hooksWithWork()) this.wake(webhookId);
      }),
      repeat(this.log, 'redating deliveries', WEBHOOK_LIMITS.leaseMs, () => this.outbox.redate()),
      repeat(this.log, 'pruning deliveries', WEBHOOK_LIMITS.pruneMs, () => this.prune()),
    ];
  }

  async onModuleDestroy(): Promise<void> {
    this.state = 'stopping';
    const idle = Promise.all([...this.loops.map((loop) => loop.stop()), ...this.workers.keys()]);
    await Promise.race([idle, sleep(WEBHOOK_LIMITS.stopMs, undefined, { ref: false })]);
    this.state = 'cut-off';
    this.sender.close();
    await idle;
  }

  /** Gives a hook one more worker, if it has room for one. */
  wake(webhookId: string): void {
    const busy = [...this.workers.values()].filter((id) => id === webhookId).length;
    if (this.state !== 'running' || busy >= WEBHOOK_LIMITS.requestsAtOnce) return;
    const worker: Promise<void> = this.work(webhookId)
      // What it held becomes due again when its lease ends.
      .catch((error: unknown) => this.failures.failed(error))
      .finally(() => this.workers.delete(worker));
    this.workers.set(worker, webhookId);
  }

  private async work(webhookId: string): Promise<void> {
    while (this.state === 'running') {
      const hook = (await this.hooks.all()).get(webhookId);
      if (!hook) return this.outbox.abandon(webhookId);
      const isDiscord = hook.shown.format === 'discord';
      const claim = await this.outbox.claim(webhookId, isDiscord);
      if (!claim) return;
      const { url, format } = hook.shown;
      const delivery = { ...claim, url, format, secrets: signingSecrets(hook, this.clock.now()) };
      if (isDiscord) {
        await this.attemptForDiscord(delivery).finally(() => this.outbox.release(webhookId));
      } else {
        this.wake(webhookId);
        await this.attempt(delivery);
      }
      this.failures.succeeded();
    }
  }

  /** What it says depends on bans, so one that was answered a moment ago must be in the tables. */
  private async attemptForDiscord(delivery: Delivery): Promise<void> {
    const isReady = delivery.position === null || (await this.lookups.boardsCatchUp());
    return isReady ? this.attempt(delivery) : this.outbox.handBack(delivery);
  }

  private async attempt(delivery: Delivery): Promise<void> {
    const { id, webhookId, url, secrets, format } = delivery;
    const message = await this.messages.of(delivery);
    if (!message) return this.outbox.drop(delivery);
    if (this.state !== 'running') return this.outbox.handBack(delivery);

    const game = 'game' in message.data ? this.catalogue.find(message.data.game) : undefined;
    const body = JSON.stringify(
      format === 'discord' ? discordBody(message, game?.scoreFormat) : message,
    );
    const outcome = await this.sender.post(url, signedHeaders(secrets, id, body), body);
    if (format === 'discord' && outcome.resetAfterS)
      await this.outbox.pause(webhookId, outcome.resetAfterS);
    if (outcome.error) return this.fail(delivery, outcome);
    this.attempts.inc({ outcome: 'delivered' });
    await this.outbox.settle(delivery, outcome);
  }

  private async fail(delivery: Delivery, outcome: Outcome): Promise<void> {
    if (this.state === 'cut-off' && !outcome.status) return this.outbox.handBack(delivery);
    const { id: deliveryId, webhookId, format, failures } = delivery;
    // A receiver that asks for a rest means all requests, and not just this one.
    if (outcome.retryAfterS) await this.outbox.pause(webhookId, outcome.retryAfterS);
    // Discord's 404 means a deleted hook, and it bans an address that goes on posting to such.
    const isGone = outcome.status === 410 || (format === 'discord' && outcome.status === 404);
    if (isGone) {
      await this.outbox.disable(webhookId);
      this.log.warn({ webhookId, cause: outcome.error }, 'disabled a webhook');
    }
    const pauseS = isGone ? undefined : retryPauseS(failures, outcome.retryAfterS);
    await this.outbox.settle(delivery, outcome, pauseS);
    this.attempts.inc({ outcome: pauseS === undefined ? 'failed' : 'retried' });
    if (pauseS === undefined)
      this.log.warn({ webhookId, deliveryId, cause: outcome.error }, 'gave up a delivery');
    await sleep(WEBHOOK_LIMITS.failurePauseMs);
  }

  private async prune(): Promise<boolean> {
    const { deleted, unsent } = await this.outbox.prune();
    if (unsent > 0) this.log.warn({ unsent }, 'pruned deliveries that were still pending');
    return deleted === WEBHOOK_LIMITS.rowsPerDelete;
  }
}
