/** What a service gets from the process that it runs in. Each is injected by its class. */
import type { Logger } from 'pino';

export abstract class Log {
  abstract readonly debug: Logger['debug'];
  abstract readonly info: Logger['info'];
  abstract readonly warn: Logger['warn'];
  abstract readonly error: Logger['error'];
  abstract readonly isLevelEnabled: Logger['isLevelEnabled'];
}

/** The domain's time, which the test kit can set. Time-outs keep to the real clock. */
export abstract class Clock {
  /** In milliseconds since 1970. */
  abstract now(): number;
}

export abstract class Seeds {
  /** For the ticket that this request asks for. */
  abstract next(requestId: string): number;
}
