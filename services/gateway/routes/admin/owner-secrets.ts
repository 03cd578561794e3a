import { Injectable } from '@nestjs/common';
import {
  LIMITS,
  runIdOf,
  runStream,
  type AdminRunDetail,
  type PublishedEvent,
  type RunSearch,
  type Webhook,
} from '#contracts';
import { Bus, cutIntoBatches } from '#messaging';
import { refusalOf, type Admin } from '../../auth/admins';
import { Refused } from '../../http/refused';

/** What is still secret about a run. Whoever has an open ticket's id can finish it, or ask for its seed. */
type Secret = 'id-and-seed' | 'seed' | 'none';

/**
 * Keeps from viewers and moderators what only an owner may see: the ids of open tickets, the seeds and
 * inputs of a round that has not closed, and the part of a webhook's URL with which anyone could post to it.
 */
@Injectable()
export class OwnerSecrets {
  constructor(private readonly bus: Bus) {}

  guardSearch(admin: Admin, { status }: RunSearch): void {
    if (status === 'open') requireOwner(admin, 'Seeing open tickets');
  }

  async guardReplay(admin: Admin, runId: string): Promise<void> {
    if (admin.role === 'owner' || (await this.secretsOf([runId])).get(runId) === 'none') return;
    throw new Refused(
      'replay_hidden',
      'A replay holds its seed, so only an owner may see this entry’s until its round closes',
    );
  }

  async detailFor(admin: Admin, detail: AdminRunDetail): Promise<AdminRunDetail> {
    if (admin.role === 'owner') return detail;
    if (detail.status === 'open') requireOwner(admin, 'Seeing an open ticket');
    const events = await this.eventsFor(admin, detail.events);
    const shown = { ...detail, events };
    if (events.some(({ withheld }) => withheld)) delete (shown as Partial<AdminRunDetail>).seed;
    return shown;
  }

  /** Every event stays in its place, so that a reader's positions have no gaps. */
  async eventsFor(admin: Admin, events: PublishedEvent[]): Promise<PublishedEvent[]> {
    if (admin.role === 'owner') return events;
    const secrets = await this.secretsOf([
      ...new Set(events.filter(mayBeSecret).map(({ stream }) => runIdOf(stream))),
    ]);
    return events.map((event) => {
      // A ticket's id is also that of the command that opened it, spent an attempt or opened a round.
      const { commandId, ...metadata } = event.metadata ?? {};
      const secret = mayBeSecret(event) ? secrets.get(runIdOf(event.stream)) : 'none';
      if (secret === 'none') return { ...event, metadata };
      const { seed, params, log, ...data } = event.data as Record<string, unknown>;
      const stream = secret === 'seed' ? event.stream : runStream('withheld');
      return { ...event, stream, data, metadata, withheld: true } as PublishedEvent;
    });
  }

  webhookFor(admin: Admin, hook: Webhook): Webhook {
    return admin.role === 'owner' ? hook : { ...hook, url: new URL(hook.url).origin };
  }

  private async secretsOf(runIds: string[]): Promise<Map<string, Secret>> {
    const secrets = new Map<string, Secret>();
    for (const batch of cutIntoBatches(runIds, { maxItems: LIMITS.usualEventPage })) {
      const answers = await this.bus.request('run-ticket.runs', batch);
      for (const [index, answer] of answers.entries()) {
        if (!answer.ok && answer.code !== 'not_found')
          throw new Refused(answer.code, answer.reason);
        // An erased player's run is not found, and may have had a seed that others still play.
        const isOpen = !answer.ok || answer.value.status === 'open';
        secrets.set(batch[index], isOpen ? 'id-and-seed' : answer.value.secret ? 'seed' : 'none');
      }
    }
    return secrets;
  }
}

/** On a shared seed, an entry's inputs score the same for anyone. */
function mayBeSecret({ type, data, erased }: PublishedEvent): boolean {
  return type === 'RunOpened' || (type === 'RunSubmitted' && !!data.competition && !erased);
}

function requireOwner(admin: Admin, what: string): void {
  const refusal = refusalOf(admin, 'owner', what);
  if (refusal) throw refusal;
}
