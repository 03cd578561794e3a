import {
  EventPattern,
  MessagePattern,
  Server,
  type CustomTransportStrategy,
} from '@nestjs/microservices';
import { isObservable, lastValueFrom } from 'rxjs';
import {
  FINISH_SUBJECTS,
  requestSubject,
  RUNTIME_LIMITS,
  type BodyOf,
  type FinishEvent,
  type FinishEvents,
  type ReplyOf,
  type RequestName,
} from '#contracts';
import type { Bus } from './bus';
import { settleWithin, type MessagingLog } from './connection';
import { Responder, type RequestObserver } from './responder';

type Handler<Name extends RequestName> = (
  body: BodyOf<Name>,
) => ReplyOf<Name> | Promise<ReplyOf<Name>>;

/** `@MessagePattern` for one of our requests, which also holds the method to that request's types. */
export function Answers<Name extends RequestName>(name: Name, extras?: { everyReplica: true }) {
  return <Method extends Handler<Name>>(
    target: object,
    key: string,
    descriptor: TypedPropertyDescriptor<Method>,
  ): void => void MessagePattern(requestSubject(name), { ...extras })(target, key, descriptor);
}

/** `@EventPattern` for an event of a finish, which one replica hears unless `everyReplica` is set. */
export function Hears<Name extends FinishEvent>(name: Name, extras?: { everyReplica: true }) {
  return <Method extends (body: FinishEvents[Name], ...more: never[]) => unknown>(
    target: object,
    key: string,
    descriptor: TypedPropertyDescriptor<Method>,
  ): void => void EventPattern(FINISH_SUBJECTS[name], { ...extras })(target, key, descriptor);
}

/**
 * Serves a Nest module's handlers over the service's own Bus. Nest's stock NATS transport cannot
 * drain: it closes after a fixed wait, whether or not its requests have been answered.
 */
export class NatsTransport extends Server implements CustomTransportStrategy {
  /** What a `*` in a pattern stands for: the rulesets of a verifier, or a gateway's own id. */
  wildcards: string[] = [];
  /** Whatever else calls `dispatch`. Nest closes its transport before any module, so they close with it. */
  feeders: { close(): Promise<void> }[] = [];
  private readonly responder: Responder;

  constructor(
    private readonly bus: Bus,
    log: MessagingLog,
    observe?: RequestObserver,
  ) {
    super();
    this.responder = new Responder(bus, log, observe);
  }

  async listen(listening: () => void): Promise<void> {
    for (const [pattern, { extras }] of this.messageHandlers) {
      const subjects = pattern.includes('*')
        ? this.wildcards.map((each) => pattern.replace('*', each))
        : [pattern];
      for (const subject of subjects)
        this.responder.serve(subject, (body) => this.dispatch(pattern, body), extras?.everyReplica);
    }
    await this.bus.connection;
    await this.bus.flush();
    listening();
  }

  /** Calls a pattern's handler. `context` is what it gets as its `@Ctx()`. */
  async dispatch(pattern: string, body: unknown, context?: unknown): Promise<unknown> {
    const result: unknown = await this.messageHandlers.get(pattern)!(body, context);
    return isObservable(result) ? lastValueFrom(result, { defaultValue: null }) : result;
  }

  /** Takes no more, and waits for what it has taken. A replay may take minutes, so not for ever. */
  close(): Promise<void> {
    return settleWithin(
      Promise.all([this.responder, ...this.feeders].map((source) => source.close())),
      RUNTIME_LIMITS.workInHandMs,
    );
  }

  on(): never {
    throw new Error('Connection events belong to the Bus');
  }

  unwrap<T>(): T {
    return this.bus as T;
  }
}
