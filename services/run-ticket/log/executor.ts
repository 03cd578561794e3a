import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { accept, type Answer, type LoggedEvent } from '#contracts';
import { Batcher } from '#messaging';
import { Publisher, withoutLog, type Committed } from '../delivery/publisher';
import type { Decision } from '../domain/decision';
import { EventLog, type Candidate } from './event-log';

export interface Command {
  stream: string;
  /** A second stream that the decision reads, and never writes. */
  alongside?: string;
  /** The stream is named by a fresh id, so there is nothing to read. */
  isNew?: boolean;
  now: number;
  /** The size of what it may store, where that can be large. */
  bytes?: number;
  decide(history: readonly LoggedEvent[], alongside: readonly LoggedEvent[]): Decision;
}

export interface Executed {
  changed: boolean;
  /** The stream's events, with the new one if there is one. */
  history: readonly LoggedEvent[];
}

const BATCH_BYTES = 4 * 1024 * 1024;
const REMEMBERED_STREAMS = 2000;

/**
 * Runs commands: read the stream, decide, append. Those that arrive together share one read and one
 * append. One that loses a race for its stream is decided again on what the winner wrote.
 */
@Injectable()
export class Executor {
  private readonly batcher = new Batcher((commands: Command[]) => this.executeAll(commands), {
    weigh: (command) => command.bytes ?? 0,
    maxBytes: BATCH_BYTES,
  });

  /**
   * Streams whose submission was just stored here, which spares the verdict a read. An outdated
   * one does no harm: its event finds its place taken, and nothing else is concluded from it.
   */
  private readonly remembered = new LRUCache<string, LoggedEvent[]>({ max: REMEMBERED_STREAMS });

  constructor(
    private readonly log: EventLog,
    private readonly publisher: Publisher,
  ) {}

  /** Resolves only after the commit. A rejection means unknown, not "not stored". */
  execute(command: Command): Promise<Answer<Executed>> {
    return this.batcher.add(command);
  }

  private async executeAll(commands: Command[]): Promise<Answer<Executed>[]> {
    const answers = new Map<Command, Answer<Executed>>();
    for (let left = commands; left.length > 0; left = left.filter((each) => !answers.has(each))) {
      await this.round(left, left !== commands, answers);
    }
    return commands.map((command) => answers.get(command)!);
  }

  private async round(
    commands: Command[],
    retry: boolean,
    answers: Map<Command, Answer<Executed>>,
  ): Promise<void> {
    const assumed = new Map<string, LoggedEvent[]>();
    const streams: string[] = [];
    for (const { stream, alongside, isNew } of commands) {
      const known = retry ? undefined : isNew ? [] : this.remembered.peek(stream);
      if (known) assumed.set(stream, known);
      else streams.push(stream);
      if (alongside) streams.push(alongside);
    }
    const read =
      streams.length > 0 ? await this.log.readStreams(streams, { logs: false }) : undefined;
    const historyOf = (stream = ''): LoggedEvent[] =>
      assumed.get(stream) ?? read?.get(stream) ?? [];

    const writers: Command[] = [];
    const candidates: Candidate[] = [];
    for (const command of commands) {
      const { stream, alongside, now } = command;
      const history = historyOf(stream);
      const decision = command.decide(history, historyOf(alongside));
      if (decision.ok && decision.value) {
        writers.push(command);
        const at = new Date(now).toISOString();
        candidates.push({ stream, version: history.length + 1, at, ...decision.value });
      } else if (!assumed.has(stream)) {
        answers.set(command, decision.ok ? accept({ changed: false, history }) : decision);
      }
    }
    if (candidates.length === 0) return;

    const committed: Committed[] = [];
    (await this.log.append(candidates)).forEach((position, index) => {
      if (position === undefined) return;
      const event: LoggedEvent = { position, ...candidates[index] };
      const history = [...historyOf(event.stream), event];
      if (event.type !== 'RunSubmitted') this.remembered.delete(event.stream);
      else this.remembered.set(event.stream, history.map(withoutLog));
      committed.push({ event, history });
      answers.set(writers[index], accept({ changed: true, history }));
    });
    this.publisher.publish(committed);
  }
}
