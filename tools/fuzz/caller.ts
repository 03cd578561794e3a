import { setTimeout as sleep } from 'node:timers/promises';
import type { Reply, Request } from '../harness/http';
import { type Operation, operationsOf } from './api';
import { staysHome } from './hook-urls';
import { Judge } from './judge';
import type { Surroundings } from './requests';

/**
 * Nothing is broken on purpose, so a silence or a 503 that lasts this long is a bug. A crowded
 * machine makes shorter ones.
 */
export const PATIENCE_MS = 60_000;
const PAUSE_MS = 1000;

export interface Fault {
  count: number;
  /** The first that showed it. */
  request?: Request;
  reply?: Reply;
}

export interface Answer {
  status: number;
  json?: Record<string, unknown>;
  /** An earlier try got 503, and may have taken effect. */
  retried?: boolean;
}

/** Sends requests, judges and learns from each reply, and keeps the count. */
export class Caller {
  readonly operations: Map<string, Operation>;
  /** By operation, and then by status. */
  readonly counts = new Map<string, Record<number, number>>();
  readonly faults = new Map<string, Fault>();
  sent = 0;
  private readonly judge: Judge;

  constructor(
    private readonly gateway: { send(request: Request): Promise<Reply> },
    private readonly around: Surroundings,
  ) {
    this.operations = new Map(operationsOf(around.document).map((op) => [op.operationId, op]));
    for (const id of this.operations.keys()) this.counts.set(id, {});
    this.judge = new Judge(around.document);
  }

  async send(operation: Operation, request: Request, giveUpAt?: number): Promise<Answer> {
    const { operationId, path } = operation;
    if (request.body !== undefined && !staysHome(request.body, this.around.receiver)) {
      throw new Error(`A request for ${operationId} would have named another host`);
    }
    // The feed would wait as it is told, and nothing happens meanwhile.
    request.target = request.target.replace(/(?<=[?&]wait=)\d+/, '0');
    this.sent++;
    const reply = await this.gateway.send(request).catch((error: Error) => {
      this.fault(`${operationId}: ${error.message}`, request);
    });
    if (!reply) return { status: 0 };
    const { status } = reply;
    const counts = this.counts.get(operationId)!;
    counts[status] = (counts[status] ?? 0) + 1;

    const { json, fault } = this.judge.judge(operation, reply);
    if (fault) this.fault(`${operationId}: ${fault}`, request, reply);
    if (status < 300 && operationId !== 'openRun') this.around.memory.learn(path, json);
    if (status === 503 && performance.now() < (giveUpAt ?? Infinity)) {
      await sleep(PAUSE_MS);
      return this.send(operation, request, giveUpAt ?? performance.now() + PATIENCE_MS);
    }
    if (status === 503) this.fault(`${operationId}: it keeps answering 503`, request, reply);
    return { status, json: json as Answer['json'], retried: giveUpAt !== undefined };
  }

  /** A plain request, by default as the owner if the operation is an admin's. `ids` fill its path. */
  call(
    operationId: string,
    { ids = [], body, token }: { ids?: unknown[]; body?: object; token?: unknown } = {},
  ): Promise<Answer> {
    const operation = this.operations.get(operationId)!;
    const rest = [...ids];
    const target = operation.path.replace(/{\w+}/g, () => String(rest.shift()));
    const bearer = token ?? (target.startsWith('/api/admin/') && this.around.adminTokens[0]);
    const headers: Request['headers'] = bearer ? { Authorization: `Bearer ${bearer}` } : {};
    const { method } = operation;
    return this.send(operation, { method, target, headers, body: body && JSON.stringify(body) });
  }

  fault(what: string, request?: Request, reply?: Reply): void {
    const fault = this.faults.get(what) ?? { count: 0, request, reply };
    fault.count++;
    this.faults.set(what, fault);
  }

  /** The operations that have yet to give a status in this hundred, such as 2 for a success. */
  without(hundred: number): Operation[] {
    const has = (id: string) =>
      Object.keys(this.counts.get(id)!).some((status) => status.startsWith(String(hundred)));
    return [...this.operations.values()].filter(({ operationId }) => !has(operationId));
  }
}
