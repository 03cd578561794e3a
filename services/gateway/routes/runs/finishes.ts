import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  accept,
  DELIVERY_LIMITS,
  extraBytes,
  MESSAGE_BYTES,
  rulesetName,
  type Answer,
  type Finish,
  type Submission,
  type Submitted,
  type Wants,
} from '#contracts';
import { Batcher, Bus, cutIntoBatches, JOB_BATCHES } from '#messaging';
import { IMPATIENT } from '../../http/deadline';
import type { ProgressWithTop } from './run-standings';

const { bypassMs, lostMs, silenceMs } = DELIVERY_LIMITS;

/** A run that the log holds: where it lies or, if it came down the whole chain, how it ranks. */
export type Stored = Submitted | ProgressWithTop;

/** The finishes of one ruleset, which share their verifiers. */
interface Lane {
  name: string;
  unsent: Finish[];
  heardAt: number;
  bypassedUntil: number;
}

interface Waiting {
  lane: Lane;
  since: number;
  /** With undefined when the chain has stayed silent. */
  resolve(answer: Answer<Stored> | undefined): void;
}

/** Starts each finish on its chain of events, and waits for the end. After a silence it asks run-ticket. */
@Injectable()
export class Finishes {
  readonly gatewayId = randomUUID();
  private readonly lanes = new Map<string, Lane>();
  /** The oldest first. */
  private readonly waiting = new Map<number, Waiting>();
  private lastId = 0;
  private watching: NodeJS.Timeout | undefined;
  private readonly submissions = new Batcher(
    (runs: Submission[]) => this.bus.request('run-ticket.submit', runs),
    // An outside game's log is any text, and JSON spells a control character in six bytes.
    {
      ...IMPATIENT,
      weigh: (run) => 6 * run.log.length + extraBytes(run) + MESSAGE_BYTES.submission,
    },
  );

  constructor(private readonly bus: Bus) {}

  /** Has it replayed, stored and, if it `wants` more, ranked. */
  async send(finish: Finish, wants: Wants): Promise<Answer<Stored>> {
    const lane = this.laneOf(rulesetName(finish));
    if (!this.bus.connected || performance.now() < lane.bypassedUntil)
      return this.storeFirst(finish);

    const heard = await this.announce(lane, finish, wants);
    if (heard && (heard.ok || heard.code !== 'unavailable')) return heard;
    const answer = await this.storeFirst(finish);
    if (!answer.ok) return answer;
    const { repeat, ...stored } = answer.value;
    // No verifier has passed it on, nor any other lately, so there may be none.
    if (!repeat && performance.now() - lane.heardAt > silenceMs)
      lane.bypassedUntil = performance.now() + bypassMs;
    return accept(stored);
  }

  /** Has run-ticket store it unjudged, and queue its job. */
  storeFirst(submission: Submission): Promise<Answer<Submitted>> {
    return this.submissions.add(submission);
  }

  /** Only the first word on a finish counts. */
  hear(id: number, answer: Answer<Stored>): void {
    const waiting = this.waiting.get(id);
    if (!waiting) return;
    this.waiting.delete(id);
    waiting.lane.heardAt = performance.now();
    waiting.resolve(answer);
  }

  private announce(lane: Lane, finish: Finish, wants: Wants): Promise<Answer<Stored> | undefined> {
    const id = ++this.lastId;
    finish.waiter = { gateway: this.gatewayId, id, wants };
    // The rest of this turn's requests belong in the same message.
    if (lane.unsent.push(finish) === 1) setImmediate(() => this.publish(lane));
    // The look comes after the turn's reads, so that a stall of this process is not taken for silence.
    this.watching ??= setInterval(() => setImmediate(() => this.giveUp()), silenceMs / 5).unref();
    return new Promise((resolve) =>
      this.waiting.set(id, { lane, since: performance.now(), resolve }),
    );
  }

  private publish({ name, unsent }: Lane): void {
    for (const batch of cutIntoBatches<Finish>(unsent.splice(0), JOB_BATCHES))
      this.bus.emit('received', batch, name);
  }

  private giveUp(): void {
    const now = performance.now();
    for (const [id, { lane, since, resolve }] of this.waiting) {
      if (now - since < silenceMs) break;
      if (now - lane.heardAt < silenceMs && now - since < lostMs) continue;
      this.waiting.delete(id);
      resolve(undefined);
    }
    if (this.waiting.size > 0) return;
    clearInterval(this.watching);
    this.watching = undefined;
  }

  private laneOf(name: string): Lane {
    let lane = this.lanes.get(name);
    if (!lane)
      this.lanes.set(name, (lane = { name, unsent: [], heardAt: -Infinity, bypassedUntil: 0 }));
    return lane;
  }
}
