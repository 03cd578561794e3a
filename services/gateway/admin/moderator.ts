import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import {
  GATEWAY_WAITS,
  type AdminCause,
  type Moderated,
  type ModerationCommand,
  type ModerationReceipt,
  type OptionalGrounds,
} from '#contracts';
import { Bus } from '#messaging';
import { Deadline, nullIfUnavailable } from '../deadline';
import { orRefuse } from '../http/refused';
import { ASK_ONCE } from '../http/turns';
import { actorOf, commandIdOf, NO_REASON, type ActRequest } from './act';

type WithoutCause<Command> = Command extends unknown ? Omit<Command, keyof AdminCause> : never;
export type Act = WithoutCause<ModerationCommand>;

const VERDICTS = ['RunVerified', 'RunFailed', 'RunRejected'];

/** Has run-ticket record an act, then waits a little for the boards to show it. */
@Injectable()
export class Moderator {
  constructor(private readonly bus: Bus) {}

  async carryOut(
    act: Act,
    grounds: OptionalGrounds,
    request: ActRequest,
    deadline = new Deadline(),
  ): Promise<ModerationReceipt> {
    const { changed, position, underWay } = await this.record(act, grounds, request, deadline);
    if (underWay) return { changed, position, applied: false };
    const wait = deadline.shortenedTo(GATEWAY_WAITS.effectMs);
    const effect =
      act.action === 'reverify'
        ? await poll(wait, () => this.verdictAfter(act.runId, position))
        : position;
    return { changed, position, applied: effect !== null && (await this.shown(effect, deadline)) };
  }

  /** `meaning` is what makes two requests with one key the same act, where `act` itself may vary. */
  async record(
    act: Act,
    { actor: claimed, reason = NO_REASON }: OptionalGrounds,
    request: ActRequest,
    deadline = new Deadline(),
    meaning: object = act,
  ): Promise<Moderated & { commandId: string }> {
    const { requestId } = request;
    const actor = actorOf(request, claimed);
    const commandId = commandIdOf(request, meaning);
    const asOf = await deadline.meet(this.bus.request('run-ticket.head', null));
    const command = { ...act, commandId, requestId, actor, reason, asOf };
    const tries = act.action === 'bulk' || act.action === 'undo-bulk' ? ASK_ONCE : {};
    const answer = await deadline.meet(this.bus.request('run-ticket.moderate', command, tries));
    return { ...orRefuse(answer), commandId };
  }

  /** The receipt of an act that was only tried out. */
  async dryRun(deadline: Deadline): Promise<ModerationReceipt> {
    const position = await deadline.meet(this.bus.request('run-ticket.head', null));
    return { changed: false, position, applied: true };
  }

  /** Whether the boards reach a position of the log in time. */
  async shown(position: number, deadline: Deadline): Promise<boolean> {
    const wait = deadline.shortenedTo(GATEWAY_WAITS.effectMs);
    return (await poll(wait, () => this.bus.request('leaderboard.reached', { position }))) === true;
  }

  /** The position of the run's first verdict after `position`, once there is one. */
  private async verdictAfter(runId: string, position: number): Promise<number | undefined> {
    const { events } = orRefuse(await this.bus.request('run-ticket.detail', { runId }));
    return events.find((event) => event.position > position && VERDICTS.includes(event.type))
      ?.position;
  }
}

/** Asks until there is an answer, through outages too: the command is recorded whatever happens. */
async function poll<T>(
  wait: Deadline,
  ask: () => Promise<T | false | undefined>,
): Promise<T | null> {
  while (wait.leftMs > 0) {
    const answer = await wait.meet(ask()).catch(nullIfUnavailable);
    if (answer) return answer;
    await sleep(GATEWAY_WAITS.effectPollMs);
  }
  return null;
}
