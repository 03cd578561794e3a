import { setTimeout as sleep } from 'node:timers/promises';
import {
  DiscardPolicy,
  jetstream,
  JetStreamApiCodes,
  JetStreamApiError,
  jetstreamManager,
  StorageType,
  type JetStreamManager,
  type StreamState,
} from '@nats-io/jetstream';
import { errors, headers, nanos } from '@nats-io/transport-node';
import { Injectable } from '@nestjs/common';
import { DAY_MS, DELIVERY_LIMITS, FEED_LIMITS, FEED_STREAM, type FeedEvent } from '#contracts';
import { addStream, Bus, Unavailable } from '#messaging';
import { Log, Settings } from '#runtime';

const { stream, subjects, apiPrefix } = FEED_STREAM;
const OPTIONS = { apiPrefix, checkAPI: false, timeout: DELIVERY_LIMITS.natsCallMs };

/** The feed's JetStream stream. All that goes wrong with it is an outage. */
@Injectable()
export class FeedStream {
  private wasThere = false;

  constructor(
    private readonly bus: Bus,
    private readonly settings: Settings,
    private readonly log: Log,
  ) {}

  /** Makes the stream if it is missing. Undefined if this NATS has no account for it. */
  state(): Promise<StreamState | undefined> {
    return this.ask(async (manager) => {
      try {
        const { state } = await manager.streams.info(stream);
        this.wasThere = true;
        return state;
      } catch (error) {
        if (leadsNowhere(error)) return undefined;
        const code = error instanceof JetStreamApiError && error.code;
        if (code !== JetStreamApiCodes.StreamNotFound) throw error;
      }
      if (this.wasThere) await sleep(FEED_LIMITS.deletionMs);
      await this.create(manager);
      return (await manager.streams.info(stream)).state;
    });
  }

  /** Undefined for a message that is gone, or is no event. */
  eventAt(seq: number): Promise<FeedEvent | undefined> {
    return this.ask(async ({ streams }) => {
      const message = await streams.getMessage(stream, { seq });
      const isOurs = message?.header.has('Nats-Expected-Last-Sequence');
      return isOurs ? message!.json<FeedEvent>() : undefined;
    });
  }

  /** Consumers outlast this, and go on with what comes next. */
  empty(): Promise<unknown> {
    return this.ask(({ streams }) => streams.purge(stream));
  }

  /**
   * Each message is taken only if it directly follows the one before it. So none is doubled or out of
   * order, whoever else is publishing, and the last one's acknowledgement speaks for them all.
   */
  append(events: FeedEvent[], lastSequence: number): Promise<void> {
    return this.ask(async () => {
      const connection = this.bus.require();
      const options = { headers: headers() };
      options.headers.set('Content-Type', 'application/cloudevents+json');
      for (const [index, event] of events.entries()) {
        const subject = subjects.replace('>', event.type);
        const body = Buffer.from(JSON.stringify(event));
        options.headers.set('Nats-Expected-Last-Sequence', String(lastSequence + index));
        if (index < events.length - 1) connection.publish(subject, body, options);
        else await jetstream(connection, OPTIONS).publish(subject, body, options);
      }
    });
  }

  private async create(manager: JetStreamManager): Promise<void> {
    const config = {
      name: stream,
      subjects: [subjects],
      storage: StorageType.File,
      num_replicas: this.settings.natsReplicas,
      max_age: nanos(FEED_LIMITS.keptDays * DAY_MS),
      max_consumers: FEED_LIMITS.consumers,
    };
    const sizes = FEED_LIMITS.streamBytes.map((max_bytes) => ({
      max_bytes,
      discard: DiscardPolicy.Old,
    }));
    await addStream(manager, config, sizes);
    this.log.info({ stream }, 'created the feed’s stream');
  }

  private async ask<T>(question: (manager: JetStreamManager) => Promise<T>): Promise<T> {
    try {
      return await question(await jetstreamManager(this.bus.require(), OPTIONS));
    } catch (cause) {
      throw new Unavailable(`the feed’s stream: ${(cause as Error).message}`, { cause });
    }
  }
}

/** Nothing answers on the imported subjects, or the leaderboard's user may not use them. */
function leadsNowhere(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  const { NoRespondersError, PermissionViolationError } = errors;
  const isIt = error instanceof NoRespondersError || error instanceof PermissionViolationError;
  return isIt || leadsNowhere(error.cause);
}
