import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import proxyAddress from '@fastify/proxy-addr';
import { Injectable } from '@nestjs/common';
import type { Problem } from '#contracts';
import { Lifecycle, Log, Settings } from '#runtime';
import { trustIn, type Trust } from '../http/client-address';
import { CORS_HEADERS } from '../http/cors';
import { Observation } from '../http/observation';
import { refusalFor, replyTo } from '../http/problem';
import { JSON_TYPE } from '../http/replies';
import { requestIdOf } from '../http/request-id';
import type { Admitted, Applicant } from './access';
import { tooBusy } from './admission';
import type { Budget } from './budgets';
import { Gatekeeper } from './gatekeeper';

export interface LaneRequest extends Admitted {
  raw: IncomingMessage;
  /** For its log line. */
  runId?: string;
}

export interface LaneReply {
  status: number;
  body?: string | Buffer;
}

export interface LaneRoute {
  /** Its pattern. */
  path: string;
  access: Budget;
  /** Adds to `headers`, and may throw a refusal. */
  handle(request: LaneRequest, headers: OutgoingHttpHeaders): Promise<LaneReply>;
  /** Is told as the reply leaves, whether or not its client is still there. */
  sent?(request: LaneRequest, status: number, refusal?: Problem): void;
}

/**
 * Serves the commonest routes on Node's own objects, since Fastify and Nest would add a third to
 * their cost. It does for them what `Admission`, `ProblemFilter` and `Observation` do for the others.
 */
@Injectable()
export class Lanes {
  private readonly isTrusted: Trust;

  constructor(
    private readonly settings: Settings,
    private readonly gatekeeper: Gatekeeper,
    private readonly observation: Observation,
    private readonly lifecycle: Lifecycle,
    private readonly log: Log,
  ) {
    this.isTrusted = trustIn(settings.trustedProxies);
  }

  async serve(
    route: LaneRoute,
    raw: IncomingMessage,
    response: ServerResponse,
    params: object = {},
  ): Promise<void> {
    const startedAt = performance.now();
    const [method, id, { access, path }] = [raw.method!, requestIdOf(raw), route];
    const ip = proxyAddress(raw, this.isTrusted);
    // prettier-ignore
    const applicant: Applicant & Partial<LaneRequest> = {
      access, id, method, headers: raw.headers, params, ip, socket: raw.socket, raw,
      share: undefined, payer: undefined, runId: undefined,
    };
    const request = (raw.request = applicant as LaneRequest);
    const headers: OutgoingHttpHeaders = {
      'x-request-id': id,
      'cache-control': 'no-store',
      'x-content-type-options': 'nosniff',
      'access-control-allow-origin': CORS_HEADERS['access-control-allow-origin'],
      'access-control-expose-headers': CORS_HEADERS['access-control-expose-headers'],
    };

    let status: number, body: LaneReply['body'], refusal: Problem | undefined;
    try {
      if (raw.isTooLate) throw tooBusy();
      const verdict = this.gatekeeper.check(request, {
        headers: (more) => Object.assign(headers, more),
      });
      const refused = verdict instanceof Promise ? await verdict : verdict;
      if (refused) throw refused;
      ({ status, body } = await route.handle(request, headers));
      if (body) headers['content-type'] = JSON_TYPE;
    } catch (error) {
      const reply = replyTo(refusalFor(error, id, this.log));
      Object.assign(headers, reply.headers);
      [refusal, status, body] = [reply.body, reply.body.status, JSON.stringify(reply.body)];
    }
    if (body) headers['content-length'] = Buffer.byteLength(body);
    if (headers.location) headers.location = this.settings.publicUrl + headers.location;
    if (this.lifecycle.stopping) headers.connection = 'close';
    response.writeHead(status, headers).end(body);

    route.sent?.(request, status, refusal);
    const [ms, write, { runId }] = [performance.now() - startedAt, access === 'writes', request];
    // prettier-ignore
    this.observation.record({ method, route: path, status, ms, requestId: id, write, runId, refusal });
  }
}
