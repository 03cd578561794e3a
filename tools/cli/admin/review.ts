import type { Command } from 'commander';
import type { ReviewQuery, ReviewQueue } from '#client';
import { LIMITS } from '#contracts';
import { wholeFrom } from '../arguments';
import { counted, table } from '../output';
import { scorePrinter, type PrintScore } from '../scores';
import { outputOf, sessionOf } from '../session';
import { act, actCommand } from './acts';

const DECISIONS = [
  ['approve', 'take a run off the review queue', 'Approved.', 'it was already approved.'],
  ['unapprove', 'undo an approval', 'The approval is undone.', 'it was not approved.'],
] as const;

export function addReviewCommands(admin: Command): void {
  admin
    .command('review')
    .description('show the runs that wait for review: winners, top runs and flagged ones')
    .option('--game <game>', 'of this game')
    .option('--competition <slug>', 'of one round of this competition')
    .option('--round <n>', 'that round; by default the last that has opened', wholeFrom(1))
    .option('--offset <n>', 'pass over so many', wholeFrom(0))
    .option('--limit <n>', 'how many at most', wholeFrom(1, LIMITS.pageRows))
    .action(async (query: ReviewQuery, command: Command) => {
      const { client, out } = sessionOf(command, 'admin');
      const [queue, print] = await Promise.all([client.admin.review(query), scorePrinter(client)]);
      out.result(queue, () => describeQueue(queue, print));
    });

  for (const [name, description, done, idle] of DECISIONS) {
    actCommand(admin, name, 'optional')
      .description(description)
      .argument('<run-id>')
      .action(async (runId: string, _options, command: Command) => {
        const receipt = await act(command, (client, ...rest) =>
          client[name](runId.trim(), ...rest),
        );
        outputOf(command).result(receipt, ({ changed }) =>
          changed ? done : `Nothing to do: ${idle}`,
        );
      });
  }
}

function describeQueue({ runs, total }: ReviewQueue, print: PrintScore): string {
  if (total === 0) return 'No run waits for review.';
  const rows = runs.map((run) => [
    run.runId,
    run.competition ? `${run.competition}, round ${run.round}` : run.game,
    [...run.why, ...(run.logPruned ? ['no replay'] : [])].join(),
    run.rank,
    print(run),
    run.flags.join() || null,
    run.tickets && `${run.tickets.dropped} of ${run.tickets.opened}`,
    run.name,
  ]);
  const head = ['run', 'in', 'why', 'rank', 'score', 'flags', 'tickets dropped', 'name'];
  return `${table(head, rows)}\n${runs.length} of ${counted(total, 'run')}`;
}
