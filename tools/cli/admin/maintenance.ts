/** The work that takes long: re-verifying a game, and rebuilding the boards. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import type { Overview, Stopped } from '#client';
import { Failure } from '../failure';
import { counted } from '../output';
import { outputOf, RETRY_FOR_MS, sessionOf } from '../session';
import { act, actCommand } from './acts';

const POLL_MS = 250;

interface Waiting {
  wait: boolean;
}

export function addMaintenanceCommands(admin: Command): void {
  actCommand(admin, 'reverify-game')
    .description("replay all of a game's runs again")
    .argument('<game>')
    .option('--no-wait', 'return once it has begun')
    .action(reverifyGame);

  actCommand(admin, 'stop-reverify', 'optional')
    .description("stop a game's re-verification; the verdicts so far stand")
    .argument('<game>')
    .action(async (game: string, _options, command: Command) => {
      const reply = await act(command, (client, ...rest) =>
        client.stopReverification(game, ...rest),
      );
      outputOf(command).result(reply, describeStop);
    });

  actCommand(admin, 'rebuild', 'none')
    .description('build the boards anew from the log, while the old ones go on serving')
    .option('--no-wait', 'return once it has begun')
    .action(rebuild);

  actCommand(admin, 'stop-rebuild', 'none')
    .description('stop a rebuild; the old boards go on serving')
    .action(async (_options, command: Command) => {
      const reply = await act(command, (client, _grounds, options) => client.stopRebuild(options));
      outputOf(command).result(reply, describeStop);
    });
}

function describeStop({ stopped }: Stopped): string {
  return stopped ? 'Stopped.' : 'Nothing to do: none is under way.';
}

async function reverifyGame(game: string, { wait }: Waiting, command: Command): Promise<void> {
  const out = outputOf(command);
  const receipt = await act(command, (client, ...rest) => client.reverifyGame(game, ...rest));
  if (!wait) return out.result(receipt, () => `Re-verifying ${game}.`);

  const ended = await follow(command, ({ reverifications }) => {
    const ours = reverifications?.find((each) => each.id === receipt.position);
    if (!ours && reverifications?.some(({ id }) => id > receipt.position))
      throw new Failure('failed', 'It has ended, but the overview now lists only later ones');
    if (!ours) return 'Waiting for run-ticket';
    if (ours.stopped || (ours.done && ours.waiting === 0)) return ours;
    return `${ours.requested} runs sent, ${ours.waiting} waiting; at ${ours.cursor} of ${ours.target}`;
  });
  const { requested, changed: rescored, failed, skipped, stopped, endedAt } = ended;
  const what = `${stopped ? 'Stopped after' : 'Re-verified'} ${requested} ${game} runs.`;
  const passed = skipped ? ` It skipped ${counted(skipped, 'run')} with a pruned log.` : '';
  out.result(
    { ...receipt, requested, rescored, failed, skipped, stopped, endedAt },
    () =>
      `${what} ${counted(rescored, 'score')} changed and ${counted(failed, 'run')} failed.${passed}`,
  );
}

async function rebuild({ wait }: Waiting, command: Command): Promise<void> {
  const out = outputOf(command);
  const begun = await act(command, (client, _grounds, options) => client.rebuild(options));
  const said = ({ generation }: { generation: number }, what: string): string =>
    `Generation ${generation} of the boards ${what}`;
  if (!wait)
    return out.result({ generation: begun.generation, live: false }, () =>
      said(begun, 'is being built.'),
    );

  // For a repeat under the same key, this may be a later one.
  const ended = await follow(command, ({ projection }) => {
    const last = projection?.lastRebuild;
    if (last && last.generation >= begun.generation && last.startedAt >= begun.startedAt)
      return last;
    const { checkpoint, target } = projection?.rebuild ?? begun;
    return `At position ${checkpoint} of ${target}`;
  });
  const { generation, outcome, runs, changed, endedAt } = ended;
  const live = outcome === 'finished';
  out.result({ generation, live, runs, changed, endedAt }, () =>
    live
      ? said(ended, `is live. ${changed} of ${counted(runs, 'run')} changed.`)
      : said(ended, 'was stopped; the old ones go on serving.'),
  );
}

/** Watches the overview. `look` gives a line of progress, or in the end the result. */
async function follow<T extends object>(
  command: Command,
  look: (overview: Overview) => T | string,
): Promise<T> {
  const { client, out } = sessionOf(command, 'admin');
  for (;;) {
    const seen = look(await client.admin.overview({ retryForMs: RETRY_FOR_MS }));
    if (typeof seen !== 'string') return seen;
    out.progress(seen);
    await sleep(POLL_MS);
  }
}
