/** What all the commands that change something have in common. */
import type { Command } from 'commander';
import {
  newIdempotencyKey,
  ReplayboardError,
  type ActOptions,
  type AdminClient,
  type Grounds,
  type ModerationReceipt,
} from '#client';
import { Failure } from '../failure';
import { sessionOf } from '../session';

/** Long enough for a service to be restarted. */
const ASK_AGAIN_FOR_MS = 30_000;

export function actCommand(
  admin: Command,
  name: string,
  reason: 'required' | 'optional' | 'none' = 'required',
): Command {
  const command = admin.command(name);
  if (reason !== 'none') {
    command[reason === 'required' ? 'requiredOption' : 'option'](
      '--reason <text>',
      'why, for the log',
    );
    command.option('--actor <name>', 'who is acting, for the log, unless the token has a name');
  }
  return command.option('--idempotency-key <key>', 'to repeat an act whose outcome is unknown');
}

/** Sends an act. If no answer comes, it asks again with the same key, so the act happens once. */
export async function act<T>(
  command: Command,
  send: (admin: AdminClient, grounds: Grounds, options: ActOptions) => Promise<T>,
): Promise<T> {
  const { client, out } = sessionOf(command, 'admin');
  const {
    reason,
    actor,
    idempotencyKey = newIdempotencyKey(),
  } = command.opts<Grounds & ActOptions>();
  const sendFor = (retryForMs: number): Promise<T> =>
    send(client.admin, { reason, actor }, { idempotencyKey, retryForMs });

  return sendFor(0).catch((first: unknown) => {
    if (!(first instanceof ReplayboardError && first.retryable && first.outcomeUnknown))
      throw first;
    out.note(`No answer yet, so the outcome is unknown. Asking again: ${first.message}`);
    return sendFor(ASK_AGAIN_FOR_MS).catch((last: unknown) => {
      if (!(last instanceof ReplayboardError && last.retryable)) throw last;
      const advice = `To find out, repeat the command with --idempotency-key ${idempotencyKey}`;
      throw new Failure(
        'outcome_unknown',
        `The outcome is unknown: the act may have happened, or may still happen. ${advice}`,
      );
    });
  });
}

export function describeReceipt({ changed, position, applied }: ModerationReceipt): string {
  if (!changed) return 'Nothing to do: it already stood that way.';
  return `Recorded at position ${position}; the boards ${applied ? 'show it' : 'will show it soon'}.`;
}
