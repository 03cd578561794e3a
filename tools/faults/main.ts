import { randomInt } from 'node:crypto';
import { Command, Option } from 'commander';
import { MAX_SEED } from '#games';
import { wholeFrom } from '../cli/arguments';
import { FAULTS, possibleOf, SABOTAGE } from './faults';
import { isInOwnNamespaces, mayMakeNamespaces, runInOwnNamespaces } from './lab/namespaces';
import { lackFor, type Need } from './lab/needs';
import { report } from './report';
import { runTrial, type TrialOptions } from './trial';

type Flags = Omit<TrialOptions, 'kinds'> & {
  only?: string[];
  withRoot?: boolean;
  crowded?: boolean;
};

const KINDS = [...FAULTS, SABOTAGE];

function lackHere(need: Need): string | undefined {
  const lack = lackFor(need);
  if (lack || isInOwnNamespaces()) return lack;
  return mayMakeNamespaces() ? undefined : 'the right to make namespaces (CAP_SYS_ADMIN)';
}

async function main(
  { only, withRoot, crowded, seed = randomInt(MAX_SEED), ...flags }: Flags,
  command: Command,
): Promise<void> {
  const asked = only
    ? KINDS.filter(({ name }) => only.includes(name))
    : FAULTS.filter(({ needs }) => withRoot || !needs);
  const { kinds, leftOut } = possibleOf(asked, lackHere);
  if (only && leftOut.length > 0) command.error(`This machine cannot make ${leftOut.join('; ')}`);
  if (kinds.includes(SABOTAGE) && kinds.some(({ needs }) => needs?.includes('cluster'))) {
    command.error(`${SABOTAGE.name} cannot run beside a fault that needs Patroni`);
  }
  if (kinds.some(({ needs }) => needs) && !isInOwnNamespaces()) {
    process.exitCode = await runInOwnNamespaces();
    return;
  }

  const say = (line: string): void =>
    console.log(`${new Date().toISOString().slice(11, 23)} ${line}`);
  const omissions = leftOut.map((line) => `Left out: ${line}`);
  [`seed ${seed}, ${flags.replicas} of each service`, ...omissions].forEach(say);
  const { text, passed } = report(await runTrial({ ...flags, seed, kinds, say }), !crowded);
  const outcome = `${text} with --seed ${seed} in ${Math.round(process.uptime())} s`;
  console.log(['', outcome, ...omissions].join('\n'));
  process.exitCode = passed ? 0 : 1;
}

void new Command('npm run test:faults --')
  .description('Breaks a stack of its own under load, and checks that no acknowledged run is lost.')
  .option('--seed <n>', 'decides the faults (default: a random one)', wholeFrom(0, MAX_SEED))
  .option('--faults <n>', 'the least number of faults', wholeFrom(1, 1e6), 200)
  .option('--runs <n>', 'the least number of acknowledged runs', wholeFrom(1, 1e7), 50_000)
  .option('--minutes <n>', 'begin no fault after this long', wholeFrom(1, 1e5))
  .option('--at-once <n>', 'the most faults at one time', wholeFrom(1, 16), 3)
  .option('--replicas <n>', 'processes of each service', wholeFrom(1, 16), 2)
  .option('--rate <n>', 'runs begun each second', wholeFrom(1, 1e5), 100)
  .addOption(
    new Option('--only <kinds...>', 'only these faults').choices(KINDS.map(({ name }) => name)),
  )
  .option('--with-root', 'also the faults that need root; they have restarted a machine')
  .option('--crowded', 'other work shares the cores, so slowness is reported but is no failure')
  .option('--log-dir <folder>', "keep every process's log there")
  .action(main)
  .parseAsync();
