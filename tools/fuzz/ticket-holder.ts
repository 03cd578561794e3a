import type { Request } from '../harness/http';
import type { Operation } from './api';
import type { Caller } from './caller';

const RUN_ID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i;
const UNSPENT = ['open', 'expired'];
/** No refusals: the submission was taken, and a game or a moderator then had the last word. */
const JUDGED = ['run_rejected', 'verification_failed', 'run_disqualified'];
const GAMES = ['surge', 'tidehook'];
/** One finish in so many goes to a ticket that is spent already. */
const REPEAT_EVERY = 8;

/** Aims finishes at a ticket that nothing else finishes, to see that no refusal spends it. */
export class TicketHolder {
  /** Refusals after which the ticket was seen to be unspent. */
  checked = 0;
  private finishes = 0;
  private open?: string;
  private spent?: string;

  constructor(private readonly caller: Caller) {}

  /** For when the store has been emptied. */
  forget(): void {
    this.open = this.spent = undefined;
  }

  async finish(operation: Operation, given: Request): Promise<void> {
    const aimAt = (id: string): Request => ({ ...given, target: given.target.replace(RUN_ID, id) });
    if (++this.finishes % REPEAT_EVERY === 0 && this.spent) {
      await this.caller.send(operation, aimAt(this.spent));
      return;
    }
    const body = { game: GAMES[this.finishes % GAMES.length] };
    this.open ??= (await this.caller.call('openRun', { body })).json?.runId as string | undefined;
    const { open } = this;
    if (!open) return;

    const request = aimAt(open);
    const { status, json, retried } = await this.caller.send(operation, request);
    // Another caller may have banned or erased the player after the first try was stored.
    const isOvertaken = retried && [401, 403, 404].includes(status);
    if (status >= 400 && status < 500 && !isOvertaken && !JUDGED.includes(json?.code as string)) {
      const state = (await this.caller.call('getRun', { ids: [open] })).json?.status as string;
      if (UNSPENT.includes(state)) this.checked++;
      else this.caller.fault(`a finish refused with ${status} left its ticket ${state}`, request);
      if (state === 'open') return;
    }
    this.spent = open;
    this.open = undefined;
  }
}
