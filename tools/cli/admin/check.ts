import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import type { Check, CheckedRow, NewCheck } from '#client';
import { Failure } from '../failure';
import { counted, printable, table } from '../output';
import { patiently, sessionOf, type Session } from '../session';

const POLL_MS = 250;
/** A replica that has been silent for this long has stopped, and its check with it. */
const SILENCE_MS = 30_000;

export function addCheckCommand(admin: Command): void {
  admin
    .command('check')
    .description('compare the boards and podiums with a plain SQL sort of the log')
    .option('--game <slug>', "only this game's")
    .action(async (asked: NewCheck, command: Command) => {
      const session = sessionOf(command, 'admin');
      const { client, out } = session;
      const checks: Check[] = [];
      for (const begun of (await client.admin.check(asked, patiently(out))).checks)
        checks.push(await endOf(begun, session));

      const ok = checks.every(({ status }) => status === 'passed');
      out.result({ ok, checks }, () => checks.map(describe).join('\n\n'));
      if (checks.some(({ differing }) => differing > 0))
        throw new Failure(
          'mismatch',
          'The boards differ from the log; "admin rebuild" makes them anew',
        );
      if (!ok) throw new Failure('unreachable', 'The check could not be finished; try again');
    });
}

async function endOf(begun: Check, { client, out }: Session): Promise<Check> {
  let check = begun;
  for (let heardAt = performance.now(); check.status === 'running';) {
    out.progress(check.rows ? `${counted(check.rows, 'row')} compared` : 'Sorting the log');
    await sleep(POLL_MS);
    const { checks } = await client.admin.checks(patiently(out));
    const now = checks.find(({ id }) => id === begun.id);
    if (now) [check, heardAt] = [now, performance.now()];
    else if (performance.now() - heardAt > SILENCE_MS)
      return { ...check, status: 'failed', error: 'its replica has stopped answering' };
  }
  return check;
}

function describe(check: Check): string {
  const { replica, game, boards, podiums, rows, differing, differences, error } = check;
  const extent = `${counted(boards, 'board')} with ${counted(rows, 'row')}, and ${counted(podiums, 'podium')}`;
  const verdict = differing ? `${differing} not as the log has it.` : 'All agree with the log.';
  const summary = printable(
    `${replica}: compared ${extent}${game ? ` of ${game}` : ''}. ${error ? `It broke off: ${error}` : verdict}`,
  );
  if (differences.length === 0) return summary;
  const lines = differences.map(({ board, place, expected, found }) => {
    return [board, place, wordsFor(expected), wordsFor(found)];
  });
  return `${summary}\n${table(['board', 'place', 'the log has', 'the board has'], lines)}`;
}

const wordsFor = (row: CheckedRow | null): string | null =>
  row && `${row.runId} ${row.score} ${row.name ?? ''}`.trim();
