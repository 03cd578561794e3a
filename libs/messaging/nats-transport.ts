import { MessagePattern, Server, type CustomTransportStrategy } from '@nestjs/microservices';
import { isObservable, lastValueFrom } from 'rxjs';
import { requestSubject, type BodyOf, type ReplyOf, type RequestName } from '#contracts';
import type { Bus } from './bus';
import type { MessagingLog } from './connection';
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

/**
 * Serves a Nest module's handlers over the service's own Bus. Nest's stock NATS transport cannot
 * drain: it closes after a fixed wait, whether or not its requests have been answered.
 */
export class NatsTransport extends Server implements CustomTransportStrategy {
  private readonly responder: Responder;

  constructor(
    private readonly bus: Bus,
    log: MessagingLog,
    observe: RequestObserver,
  ) {
    super();
    this.responder = new Responder(bus, log, observe);
  }

  async listen(listening: () => void): Promise<void> {
    for (const [subject, handler] of this.messageHandlers) {
      const call = async (body: unknown): Promise<unknown> => {
        const result: unknown = await handler(body);
        return isObservable(result) ? lastValueFrom(result, { defaultValue: null }) : result;
      };
      this.responder.serve(subject, call, handler.isEventHandler || handler.extras?.everyReplica);
    }
    await this.bus.connection;
    await this.bus.flush();
    listening();
  }

  close(): Promise<void> {
    return this.responder.close();
  }

  on(): never {
    throw new Error('Connection events belong to the Bus');
  }

  unwrap<T>(): T {
    return this.bus as T;
  }
}
