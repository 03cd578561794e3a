import { join } from 'node:path';
import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { Piscina } from 'piscina';
import { Catalogue, pinGames, PINNING_ARGS } from '#catalogue';
import { accept, BODY_LIMITS, GATEWAY_WAITS, refuse, type Answer } from '#contracts';
import { FinishBody } from '#dto';
import { playerKey, tidyName } from '#names';
import { Log } from '#runtime';
import { within } from '../../http/deadline';
import { validated } from '../../http/validation';
import {
  parseFinish,
  type FinishContext,
  type ParsedFinish,
  type SplitFinish,
} from './finish-body';
import type { ParseTask } from './finish-worker';

const NO_NAME = tidyName('');

/** Parses finish bodies, the large ones in threads that exist only while there is such work. */
@Injectable()
export class FinishParser implements OnModuleInit, OnApplicationShutdown {
  private threads!: Piscina<ParseTask, Answer<SplitFinish>>;

  constructor(
    private readonly catalogue: Catalogue,
    private readonly log: Log,
  ) {}

  async onModuleInit(): Promise<void> {
    this.threads = new Piscina({
      filename: join(__dirname, 'finish-worker.js'),
      workerData: await pinGames(this.catalogue),
      execArgv: PINNING_ARGS,
      minThreads: 0,
      maxThreads: BODY_LIMITS.parserThreads,
      idleTimeout: BODY_LIMITS.parserIdleMs,
      recordTiming: false,
    });
    // A game's module may throw between two tasks. Without a listener, that would end the gateway.
    this.threads.on('error', (err) => this.log.error({ err }, 'a parser thread failed'));
  }

  /** `body` may be transferred to a thread, which empties it. */
  parse(
    body: Buffer,
    context: FinishContext,
    deadline: AbortSignal,
  ): Answer<ParsedFinish> | Promise<Answer<ParsedFinish>> {
    const { game, rulesVersion } = context;
    const rules = this.catalogue.rules(game, rulesVersion);
    // During an upgrade, a newer replica may have issued the ticket.
    if (!rules)
      return refuse('unavailable', `This gateway lacks version ${rulesVersion} of ${game}`);
    if (body.length <= BODY_LIMITS.inlineBytes) return checked(parseFinish(body, context, rules));

    const dueAt = Date.now() + GATEWAY_WAITS.answerMs;
    const task = { body, context, dueAt };
    const ownsMemory = body.length === body.buffer.byteLength;
    const transferList = ownsMemory ? [body.buffer as ArrayBuffer] : [];
    return within(deadline, this.threads.run(task, { transferList })).then(checked);
  }

  onApplicationShutdown(): Promise<void> {
    return this.threads.destroy();
  }
}

function checked(split: Answer<SplitFinish>): Answer<ParsedFinish> {
  if (!split.ok) return split;
  const { play, unchecked } = split.value;
  const { name = NO_NAME, expectedScore } = validated(
    Object.assign(new FinishBody(), unchecked) as FinishBody,
    true,
  );
  return accept({ name, player: playerKey(name), expectedScore, ...play });
}
