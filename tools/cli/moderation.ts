import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import type { Grounds, ModerationReceipt, Overview } from '#client';
import { sessionOf, type Session } from './session';

const POLL_MS = 250;
const POLL_RETRY_MS = 60_000;

const ACTIONS = [
  ['disqualify', '<run-id>', 'take a run off the boards'],
  ['reinstate', '<run-id>', 'put a disqualified run back'],
  ['reverify', '<run-id>', 'replay a run again'],
  ['ban', '<name>', "hide a player's runs and refuse new ones"],
  ['unban', '<name>', 'lift a ban'],
] as const;

/** The admin commands that change something. */
export function addModerationCommands(admin: Command): void {
  const moderating = (name: string, subject: string, description: string): Command => {
    const command = admin.command(name).description(description).argument(subject);
    const reason = ['--reason <text>', 'why, for the log'] as const;
    if (name === 'reverify') command.option(...reason);
    else command.requiredOption(...reason);
    return command.option('--actor <name>', 'who is acting, for the log');
  };

  for (const [name, subject, description] of ACTIONS) {
    moderating(name, subject, description).action(
      async (target: string, grounds: Grounds, command: Command) => {
        const { client, out } = sessionOf(command, 'admin');
        out.result(await client.admin[name](target.trim(), grounds), describeReceipt);
      },
    );
  }

  moderating('reverify-game', '<game>', "replay all of a game's runs again")
    .option('--no-wait', 'return once it has begun')
    .action((game: string, { wait, ...grounds }: Grounds & { wait: boolean }, command: Command) =>
      reverifyGame(sessionOf(command, 'admin'), game, grounds, wait),
    );

  admin
    .command('rebuild')
    .description('build the boards anew from the log, while the old ones go on serving')
    .option('--no-wait', 'return once it has begun')
    .action(({ wait }: { wait: boolean }, command: Command) =>
      rebuild(sessionOf(command, 'admin'), wait),
    );
}

function describeReceipt({ changed, position, applied }: ModerationReceipt): string {
  if (!changed) return 'Nothing to do: it already stood that way.';
  return `Recorded at position ${position}; the boards ${applied ? 'show it' : 'will show it soon'}.`;
}

async function reverifyGame(
  session: Session,
  game: string,
  grounds: Grounds,
  wait: boolean,
): Promise<void> {
  const receipt = await session.client.admin.reverifyGame(game, grounds);
  if (!wait) return session.out.result(receipt, () => `Re-verifying ${game}.`);
  let requested = 0;
  let sentAt: string | undefined;
  await follow(session, ({ at, reverifications, backlog }) => {
    if (!reverifications || !backlog) return 'Waiting for run-ticket';
    const ours = reverifications.find((each) => each.game === game);
    requested = ours?.requested ?? requested;
    if (ours && !ours.done) return `${requested} runs sent; at ${ours.cursor} of ${ours.target}`;
    // On a busy server the backlog never empties, but its older part does.
    sentAt ??= at;
    const waiting = backlog.oldestPending && backlog.oldestPending.since <= sentAt;
    return waiting ? `${backlog.pending} runs await a verdict` : undefined;
  });
  session.out.result({ ...receipt, requested }, () => `Re-verified ${requested} ${game} runs.`);
}

async function rebuild(session: Session, wait: boolean): Promise<void> {
  const begun = await session.client.admin.rebuild();
  if (wait) {
    await follow(session, ({ projection }) => {
      if (projection && projection.generation >= begun.generation) return undefined;
      const { checkpoint, target } = projection?.rebuild ?? begun;
      return `At position ${checkpoint} of ${target}`;
    });
  }
  const { generation } = begun;
  const text = `Generation ${generation} of the boards is ${wait ? 'live' : 'being built'}.`;
  session.out.result({ generation, live: wait }, () => text);
}

/** Shows what `remaining` makes of the overview, until that is nothing. */
async function follow(
  { client, out }: Session,
  remaining: (overview: Overview) => string | undefined,
): Promise<void> {
  for (;;) {
    const line = remaining(await client.admin.overview({ retryForMs: POLL_RETRY_MS }));
    if (line === undefined) return;
    out.progress(line);
    await sleep(POLL_MS);
  }
}
