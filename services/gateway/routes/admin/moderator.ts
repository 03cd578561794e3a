import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import {
  ERRORS,
  GATEWAY_WAITS,
  refuse,
  type AdminCause,
  type Moderated,
  type ModerationCommand,
  type ModerationReceipt,
  type OptionalGrounds,
  type PublishedEvent,
  type Reach,
  type ReverificationReceipt,
} from '#contracts';
import { Bus } from '#messaging';
import { ASK_ONCE } from '../../admission/fair-queue';
import { Deadlines, within, nullIfUnavailable } from '../../http/deadline';
import { orRefuse, Refused } from '../../http/refused';
import { actorOf, commandIdOf, NO_REASON, type ActRequest } from './act';

type WithoutCause<Command> = Command extends unknown ? Omit<Command, keyof AdminCause> : never;
export type Act = WithoutCause<ModerationCommand>;

/** An act whose target must be looked up. Its command id comes from `asked`, since `aim` may find another on a retry. */
export interface Aimed {
  asked: object;
  aim(): Promise<Act>;
}

type Grounds = OptionalGrounds & { dryRun?: boolean };

const VERDICTS = ['RunVerified', 'RunFailed', 'RunRejected'];

/** Has run-ticket record an act, then waits a little for the boards to show it. */
@Injectable()
export class Moderator {
  constructor(
    private readonly bus: Bus,
    private readonly deadlines: Deadlines,
  ) {}

  async carryOut(
    act: Act | Aimed,
    grounds: Grounds,
    request: ActRequest,
  ): Promise<ModerationReceipt & Reach & { id?: string | null }> {
    const wait = this.deadlines.start(GATEWAY_WAITS.effectMs);
    const { recorded, underWay, commandId, ...receipt } = await this.record(act, grounds, request);
    // Only a bulk act counts players, and only it can be undone by its id.
    const id = receipt.players === undefined ? undefined : recorded ? commandId : null;
    if (grounds.dryRun) return { ...receipt, changed: false, applied: true, id };
    return { ...receipt, applied: !underWay && (await this.shown(receipt.position, wait)), id };
  }

  /** Also waits for the verdict. */
  async reverify(
    runId: string,
    grounds: Grounds,
    request: ActRequest,
  ): Promise<ReverificationReceipt> {
    const wait = this.deadlines.start(GATEWAY_WAITS.effectMs);
    const { changed, position } = await this.record(
      { action: 'reverify', runId },
      grounds,
      request,
    );
    const verdict = await poll(wait, () => this.verdictAfter(runId, position));
    const applied = verdict !== null && (await this.shown(verdict.position, wait));
    const error = verdict?.type === 'RunFailed' ? verdict.data.error : undefined;
    return { changed, position, applied, error };
  }

  async record(
    order: Act | Aimed,
    { actor: claimed, reason = NO_REASON, dryRun }: Grounds,
    request: ActRequest,
  ): Promise<Moderated & { commandId: string }> {
    const { requestId } = request;
    const actor = actorOf(request, claimed);
    const commandId = dryRun
      ? randomUUID()
      : commandIdOf(request, 'aim' in order ? order.asked : order);
    // The route's own deadline would not keep an act whose aim came late from being sent.
    const act =
      'aim' in order ? await within(this.deadlines.start(), order.aim().catch(asAct)) : order;
    const command = { ...act, commandId, requestId, actor, reason, dryRun };
    const tries = act.action === 'bulk' || act.action === 'undo-bulk' ? ASK_ONCE : {};
    const answer = await this.bus.request('run-ticket.moderate', command, tries);
    return { ...orRefuse(answer), commandId };
  }

  /** Whether the boards reach a position of the log in time. */
  private async shown(position: number, wait: AbortSignal): Promise<boolean> {
    return (await poll(wait, () => this.bus.request('leaderboard.reached', { position }))) === true;
  }

  /** The run's first verdict after `position`, once there is one. */
  private async verdictAfter(runId: string, position: number): Promise<PublishedEvent | undefined> {
    // The run may have been erased since the first copy of this request.
    const detail = await this.bus.request('run-ticket.detail', { runId });
    const events = detail.ok ? detail.value.events : [];
    return events.find((event) => event.position > position && VERDICTS.includes(event.type));
  }
}

/** This may be a retry of an act that succeeded, so the refusal goes to run-ticket, which knows. */
function asAct(error: unknown): Act {
  if (!(error instanceof Refused) || ERRORS[error.code].retryable) throw error;
  return { action: 'refuse', refusal: refuse(error.code, error.message) };
}

/** Asks until there is an answer, through outages too: the command is recorded whatever happens. */
async function poll<T>(
  wait: AbortSignal,
  ask: () => Promise<T | false | undefined>,
): Promise<T | null> {
  while (!wait.aborted) {
    const answer = await within(wait, ask()).catch(nullIfUnavailable);
    if (answer) return answer;
    await sleep(GATEWAY_WAITS.effectPollMs);
  }
  return null;
}
