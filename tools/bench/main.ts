/** `npm run bench`. docs/performance.md explains each figure. */
import { cpus } from 'node:os';
import { Command, InvalidArgumentError, Option } from 'commander';
import { startRig } from '../stack/rig';
import {
  isCaughtUp,
  report,
  secondsFor,
  untilOverview,
  whole,
  type Bench,
  type Scenario,
} from './bench';
import { burst, large, memory, soak, streams } from './endurance';
import { measureEngines } from './engines';
import { backlog, rebuild, restart } from './recovery';
import { asOwner, seedLog, tidyUp } from './seed-log';
import { around, finishes, idle, steps, top } from './throughput';
import { measureYardstick } from './yardstick';

const yardstick: Scenario = async (bench) => {
  bench.yardstick = await measureYardstick(bench.rig, bench.seconds);
  report('Yardstick: pgbench inserts', `${whole(bench.yardstick)}/s`);
};

/** In the order in which they run: those that add no runs come first. */
const SCENARIOS = {
  rebuild,
  restart,
  memory,
  yardstick,
  top,
  around,
  steps,
  finishes,
  idle,
  large,
  burst,
  streams,
  backlog,
  soak,
};

function positive(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number above 0.');
}

const names = ['engines', ...Object.keys(SCENARIOS)];
const options = new Command('npm run bench --')
  .description(
    'Starts a stack of its own on loopback, loads it, and checks every answer. Linux only.',
  )
  .addOption(
    new Option('--only <scenario...>').choices(names).default(
      names.filter((name) => name !== 'soak'),
      'all but soak',
    ),
  )
  .option('--runs <count>', 'runs on the board beforehand', positive, 1_000_000)
  .option('--seconds <count>', 'for each rate', positive, 10)
  .option('--soak-seconds <count>', 'of steady load', positive, 600)
  .option('--data-dir <folder>', 'keep the seeded database here, and use it again')
  .parse()
  .opts<{ only: string[]; runs: number; seconds: number; soakSeconds: number; dataDir?: string }>();

async function prepare({ rig, runs }: Bench): Promise<void> {
  const { url } = rig.postgres;
  const { rowCount: seeded } = await asOwner(url, (client) =>
    client.query('SELECT FROM run_ticket.events LIMIT 1'),
  );
  if (!seeded)
    report(`Seeding ${whole(runs)} runs`, `${whole(await secondsFor(() => seedLog(url, runs)))} s`);
  for (const service of ['run-ticket', 'leaderboard'] as const) await rig.addReplica(service);
  await rig.ready();
  report(
    'Catching up with the log',
    `${whole(await secondsFor(() => untilOverview(rig, isCaughtUp)))} s`,
  );
  if (!seeded) await tidyUp(url);
}

async function main(): Promise<void> {
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
  // Before there is a stack, whose housekeeping would share the cores.
  if (options.only.includes('engines')) measureEngines();
  if (options.only.every((name) => name === 'engines')) return;
  const rig = await startRig({
    dataDir: options.dataDir,
    replicas: { 'run-ticket': 0, leaderboard: 0 },
  });
  try {
    const bench: Bench = { rig, ...options };
    await prepare(bench);
    for (const [name, scenario] of Object.entries(SCENARIOS))
      if (options.only.includes(name)) await scenario(bench);
  } finally {
    await rig.stop();
  }
}

void main();
