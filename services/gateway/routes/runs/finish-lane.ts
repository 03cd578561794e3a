import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { Injectable } from '@nestjs/common';
import type { AcceptedRun, Problem } from '#contracts';
import { Tracer, type OpenSpan } from '#runtime';
import type { Lane } from '../../admission/admission';
import { Lanes, type LaneReply, type LaneRequest, type LaneRoute } from '../../admission/lanes';
import { PlayerBudgets } from '../../admission/player-budgets';
import { runIdInPath, runLocation } from '../../http/run-id';
import { Runs } from './runs';

const PLAIN_URL = /^\/api\/runs\/([\w-]+)\/finish(?:\?|$)/;
const RESPOND_ASYNC = /(^|,)\s*respond-async\s*($|[,;])/i;
const MINIMAL = /(^|,)\s*return\s*=\s*"?minimal"?\s*($|[,;])/i;

/** Answers every finish. */
@Injectable()
export class FinishLane implements LaneRoute {
  readonly path = '/api/runs/:id/finish';
  readonly access = 'writes';
  /** All the other spans of a finish's trace hang from this one. */
  private readonly spans = new WeakMap<IncomingMessage, OpenSpan>();

  constructor(
    private readonly lanes: Lanes,
    private readonly runs: Runs,
    private readonly players: PlayerBudgets,
    private readonly tracer: Tracer,
  ) {}

  readonly take: Lane = (message, response) => {
    const id = message.method === 'POST' && PLAIN_URL.exec(message.url!)?.[1];
    if (id) this.finish(id, message, response);
    return Boolean(id);
  };

  finish(id: string, message: IncomingMessage, response: ServerResponse): void {
    const span = this.tracer.spans?.serve(`POST ${this.path}`, message.headers);
    if (span) this.spans.set(message, span);
    void this.lanes.serve(this, message, response, { id });
  }

  async handle(request: LaneRequest, headers: OutgoingHttpHeaders): Promise<LaneReply> {
    const runId = runIdInPath(request);
    const prefer = String(request.headers.prefer ?? '');
    const wants = RESPOND_ASYNC.test(prefer) ? 'stored' : MINIMAL.test(prefer) ? 'ranks' : 'top';
    const { trace } = this.spans.get(request.raw) ?? {};
    const submitted = await this.runs.submit(runId, request, wants, trace);
    if (submitted.terms.playerId) this.players.finished(request, runId);

    if (wants === 'stored') {
      headers.location = runLocation(runId);
      headers['preference-applied'] = 'respond-async';
      const accepted: AcceptedRun = { runId, status: 'pending' };
      return { status: 202, body: JSON.stringify(accepted) };
    }
    const { run, top } = await this.runs.awaitRank(submitted);
    const json = JSON.stringify(run);
    headers.location = runLocation(runId);
    if (wants === 'ranks') headers['preference-applied'] = 'return=minimal';
    // The top is nearly all of the reply, and one text of it serves a whole batch of finishes.
    return { status: 201, body: wants === 'top' ? `${json.slice(0, -1)},${top}}` : json };
  }

  sent({ raw, id, runId }: LaneRequest, status: number, refusal?: Problem): void {
    this.spans.get(raw)?.end(
      {
        'http.request.method': 'POST',
        'http.route': this.path,
        'http.response.status_code': status,
        'replayboard.request_id': id,
        'replayboard.refusal': refusal?.code,
        // After a refusal the ticket may still be open, and whoever has its id can finish it.
        'replayboard.run_id': status < 300 ? runId : undefined,
      },
      status >= 500 ? String(status) : undefined,
    );
  }
}
