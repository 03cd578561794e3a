import { randomInt } from 'node:crypto';
import { Command, InvalidArgumentError, Option } from 'commander';
import { MAX_SEED } from '#games';
import { whole } from '../../libs/runtime/setting-values';
import { FAULTS, SABOTAGE } from './faults';
import { report } from './report';
import { runTrial, type TrialOptions } from './trial';

type Flags = Omit<TrialOptions, 'kinds'> & { only?: string[] };

const KINDS = [...FAULTS, SABOTAGE];

const between = (min: number, max: number) => (text: string) => {
  try {
    return whole(min, max)(text);
  } catch (error) {
    throw new InvalidArgumentError(`It must be ${(error as Error).message}.`);
  }
};

async function main({ only, seed = randomInt(MAX_SEED), ...flags }: Flags): Promise<void> {
  const say = (line: string): void =>
    console.log(`${new Date().toISOString().slice(11, 23)} ${line}`);
  say(`seed ${seed}, ${flags.replicas} of each service`);
  const kinds = only ? KINDS.filter(({ name }) => only.includes(name)) : FAULTS;
  const { text, passed } = report(await runTrial({ ...flags, seed, kinds, say }));
  console.log(`\n${text} with --seed ${seed} in ${Math.round(process.uptime())} s`);
  process.exitCode = passed ? 0 : 1;
}

void new Command('npm run test:faults --')
  .description('Breaks a stack of its own under load, and checks that no acknowledged run is lost.')
  .option('--seed <n>', 'decides the faults (default: a random one)', between(0, MAX_SEED))
  .option('--faults <n>', 'the least number of faults', between(1, 1e6), 200)
  .option('--runs <n>', 'the least number of acknowledged runs', between(1, 1e7), 50_000)
  .option('--replicas <n>', 'processes of each service', between(1, 16), 2)
  .option('--rate <n>', 'runs begun each second', between(1, 1e5), 400)
  .addOption(
    new Option('--only <kinds...>', 'only these faults').choices(KINDS.map(({ name }) => name)),
  )
  .option('--log-dir <folder>', "keep every process's log there")
  .action(main)
  .parseAsync();
