import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { ModerationCommand, ModerationReceipt } from '#contracts';
import { Host } from '#runtime';
import { Deadline, nullIfUnavailable } from '../deadline';
import { unwrap } from '../http/refused';

/** How long a moderator waits to see the effect before hearing that the boards lag. */
const EFFECT_WAIT_MS = 3000;
const POLL_MS = 40;

/** Records a moderation command, then waits a little for the boards to show it. */
@Injectable()
export class Moderator {
  constructor(private readonly host: Host) {}

  async carryOut(command: ModerationCommand): Promise<ModerationReceipt> {
    const wait = new Deadline(EFFECT_WAIT_MS);
    const receipt = unwrap(await this.host.bus.request('run-ticket.moderate', command));
    if (command.action === 'reverify-game') return { ...receipt, applied: false };

    const effect =
      command.action === 'reverify'
        ? await poll(wait, () => this.verdictAfter(command.runId, receipt.position))
        : receipt.position;
    const reached =
      effect !== null &&
      (await poll(wait, () => this.host.bus.request('leaderboard.reached', { position: effect })));
    return { ...receipt, applied: reached === true };
  }

  /** The position of the run's first verdict after `position`, once there is one. */
  private async verdictAfter(runId: string, position: number): Promise<number | undefined> {
    const { events } = unwrap(await this.host.bus.request('run-ticket.detail', { runId }));
    return events.find(
      (event) =>
        event.position > position && (event.type === 'RunVerified' || event.type === 'RunFailed'),
    )?.position;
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
    await sleep(POLL_MS);
  }
  return null;
}
