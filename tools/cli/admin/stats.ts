import type { Command } from 'commander';
import type { Stats, StatsQuery } from '#client';
import { table, type Cell } from '../output';
import { sessionOf } from '../session';

const STATUSES = ['verified', 'pending', 'rejected', 'failed', 'disqualified'] as const;

export function addStatsCommand(admin: Command): void {
  admin
    .command('stats')
    .description('show players and runs by the day, retention, rejections and scores')
    .option('--game <game>', 'of this game')
    .option('--mode <mode>', 'of this mode')
    .option('--from <date>', 'the first day, in UTC; by default there are 30')
    .option('--to <date>', 'the last day; by default today')
    .action(async (query: StatsQuery, command: Command) => {
      const { client, out } = sessionOf(command, 'admin');
      out.result(await client.admin.stats(query), describe);
    });
}

function describe({ days, retention, rejections, scores, timeToVerdictMs }: Stats): string {
  const tables: [string[], Cell[][]][] = [
    [
      ['date', 'active', 'new', ...STATUSES],
      days.map(({ date, activePlayers, newPlayers, runs }) => {
        return [date, activePlayers, newPlayers, ...STATUSES.map((status) => runs[status])];
      }),
    ],
    [
      ['after days', 'new players', 'returned', 'retention'],
      retention.map(({ afterDays, players, returned, rate }) => {
        return [afterDays, players, returned, rate === null ? null : `${Math.round(rate * 100)}%`];
      }),
    ],
    [['scores from', 'to', 'runs'], scores.map(({ from, to, runs }) => [from, to, runs])],
    [['time to verdict', 'ms'], Object.entries(timeToVerdictMs ?? {})],
    [['rejected', 'cause'], rejections.map(({ runs, cause }) => [runs, cause])],
  ];
  return tables.flatMap(([head, rows]) => (rows.length > 0 ? table(head, rows) : [])).join('\n\n');
}
