/** `npm run bench`. docs/measurements.md has the figures. */
import { createRequire } from 'node:module';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { Command, Option } from 'commander';
import { wholeFrom } from '../cli/arguments';
import { startRig, type Rig } from '../stack/rig';
import { query } from '../stack/sql';
import {
  isCaughtUp,
  report,
  secondsFor,
  startTheRest,
  untilOverview,
  whole,
  type Bench,
  type Scenario,
} from './bench';
import { appendLock } from './append-lock';
import { burst, large, memory, soak, streams } from './endurance';
import { measureEngines } from './engines';
import { competition, country, friends, history } from './filtered-reads';
import { measureNeighbours, NEIGHBOUR_CASES } from './neighbour';
import { pairs } from './pairs';
import { backlog, rebuild, restart } from './recovery';
import { LAST_RELEASE, prepareRelease } from './release';
import { seedLog, tidyUp, untilSnapshots, type World } from './seed-log';
import { disk, projection } from './size';
import { sums, TRACKS, TRACKS_ENV } from './sums';
import { copies, measuring, measuringToday, signedIn } from './throughput';
import { measureVerifiers } from './verifiers';
import { compareTimings, timeEverything, WIDE, WIDE_ENV } from './wide';
import {
  around,
  checkpoints,
  finishes,
  idle,
  idleWithoutPauses,
  minimalFinishes,
  steps,
  top,
} from './workloads';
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
  projection,
  history,
  yardstick,
  top: measuring(top),
  around: measuring(around),
  steps: measuring(steps),
  checkpoints: measuringToday(checkpoints),
  friends: measuringToday(friends),
  country: measuringToday(country),
  competition: measuringToday(competition),
  disk,
  finishes: measuring(finishes),
  minimal: measuring(minimalFinishes),
  copies,
  idle: measuring(idle, idleWithoutPauses),
  'signed-in': signedIn,
  large,
  burst,
  streams,
  backlog,
  'append-lock': appendLock,
  pairs,
  soak,
};

/** These do not use the usual seeded stack. */
const APART = ['engines', 'neighbour', 'sums', 'verifiers', 'wide'];
const NAMES = [...APART, ...Object.keys(SCENARIOS)];
const USUAL = NAMES.filter((name) => name !== 'soak');
const COMPARED = ['engines', 'top', 'around', 'steps', 'finishes', 'minimal', 'idle'];

const options = new Command('npm run bench --')
  .description(
    'Starts a stack of its own on loopback, loads it, and checks every answer. Linux only.',
  )
  .addOption(new Option('--only <scenario...>', 'by default all but soak').choices(NAMES))
  .option(
    '--against-release',
    `measure ${COMPARED.join(', ')} in turns with the last release, and by default nothing else; disk and append-lock are repeated on it`,
  )
  .addOption(
    new Option('--case <name...>', 'of neighbour; by default all').choices(NEIGHBOUR_CASES),
  )
  .option('--runs <count>', 'runs on the board beforehand', wholeFrom(1), 1_000_000)
  .option('--seconds <count>', 'for each rate', wholeFrom(1), 10)
  .option('--soak-seconds <count>', 'of steady load', wholeFrom(1), 600)
  .option('--data-dir <folder>', 'keep the seeded database here, and use it again')
  .parse()
  .opts<{
    only?: string[];
    case?: string[];
    againstRelease?: boolean;
    runs: number;
    seconds: number;
    soakSeconds: number;
    dataDir?: string;
  }>();

const started: Rig[] = [];
/** A release is started and seeded by its own copy of these. */
const TODAY = { startRig, seedLog, untilSnapshots };

/** Starts a stack whose board has the runs asked for, and adds it to those to be stopped. */
async function startSeeded(
  code: typeof TODAY,
  dataDir: string | undefined,
  world?: World,
  env?: Record<string, string>,
  runs = options.runs,
): Promise<Rig> {
  const { seedLog, untilSnapshots } = code;
  const rig = await code.startRig({ dataDir, env, replicas: { 'run-ticket': 0, leaderboard: 0 } });
  started.push(rig);
  const { url } = rig.postgres;
  const seeded = (await query(url, 'SELECT FROM run_ticket.events LIMIT 1')).length > 0;
  if (!seeded)
    report(
      `Seeding ${whole(runs)} runs`,
      `${whole(await secondsFor(() => seedLog(url, runs, world)))} s`,
    );
  const catchUp = async (): Promise<void> => {
    await startTheRest(rig);
    await untilOverview(rig, isCaughtUp);
    await rig.ready();
    await untilSnapshots(url);
  };
  report('Catching up with the log', `${whole(await secondsFor(catchUp))} s`);
  if (!seeded) await tidyUp(url);
  return rig;
}

function startRelease(): Promise<Rig> {
  console.log(`The release, ${LAST_RELEASE}:`);
  const load = createRequire(join(prepareRelease(LAST_RELEASE), 'package.json'));
  const { startRig } = load('./dist/tools/stack/rig.js');
  const { seedLog, untilPacked: untilSnapshots } = load('./dist/tools/bench/seed-log.js');
  const released = { startRig, seedLog, untilSnapshots };
  const { dataDir } = options;
  return startSeeded(released, dataDir && `${resolve(dataDir)}-${LAST_RELEASE}`);
}

async function main(): Promise<void> {
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
  const only = options.only ?? (options.againstRelease ? COMPARED : USUAL);
  // Before there is a stack, whose housekeeping would share the cores.
  if (only.includes('engines')) await measureEngines(options.againstRelease);
  if (only.includes('neighbour')) {
    const keptDir = options.dataDir && `${resolve(options.dataDir)}-neighbour`;
    await measureNeighbours(options.case, keptDir).catch((error: Error) => {
      console.error(error.message);
      process.exitCode = 1;
    });
  }
  if (only.includes('verifiers')) await measureVerifiers();
  try {
    if (only.includes('sums')) {
      const keptDir = options.dataDir && `${resolve(options.dataDir)}-sums`;
      await sums({ rig: await startSeeded(TODAY, keptDir, TRACKS, TRACKS_ENV), ...options });
      await started.pop()!.stop();
    }
    if (only.includes('wide')) {
      const timeOn = async (runs: number) =>
        timeEverything(await startSeeded(TODAY, undefined, WIDE, WIDE_ENV, runs)).finally(() =>
          started.pop()!.stop(),
        );
      compareTimings(await timeOn(Math.ceil(options.runs / 10)), await timeOn(options.runs));
    }
    if (only.every((name) => APART.includes(name))) return;
    const rig = await startSeeded(TODAY, options.dataDir);
    const release = options.againstRelease ? await startRelease() : undefined;
    const bench: Bench = { rig, release, ...options };
    for (const [name, scenario] of Object.entries(SCENARIOS))
      if (only.includes(name)) await scenario(bench);
  } finally {
    await Promise.all(started.map((rig) => rig.stop()));
  }
}

void main();
