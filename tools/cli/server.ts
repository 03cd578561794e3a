import { Argument, type Command } from 'commander';
import { SERVICES, type ServiceName } from '#contracts';
import { SettingError } from '../../libs/runtime/setting-values';
import { readSettings, required } from '../../libs/runtime/settings';
import { Failure, reportFailure } from './failure';
import { outputOf } from './session';

/** One Ctrl-C arrives twice, from the terminal and from npm. A later one means "now". */
const SAME_SIGNAL_MS = 1000;

/** Server code is loaded only by the commands that run it, so that the others start quickly. */
export function addServerCommands(program: Command): void {
  program
    .command('start')
    .description('run Postgres, NATS and the four services until Ctrl-C')
    .action((_options, command: Command) => start(command));

  program
    .command('serve')
    .description('run one service, with settings from the environment')
    .addArgument(new Argument('<service>').choices(SERVICES))
    .action(async (service: ServiceName) => {
      const { runService } = await import('../stack/run-service.js');
      await runService(service);
    });

  program
    .command('migrate')
    .description('bring the database at DATABASE_URL up to date')
    .action((_options, command: Command) => migrateDatabase(command));
}

async function start(command: Command): Promise<void> {
  const { ChildRefused, Supervisor } = await import('../stack/supervisor.js');
  const supervisor = new Supervisor(process.env);
  let stoppingSince: number | undefined;
  const stop = (): void => {
    if (stoppingSince === undefined) {
      stoppingSince = performance.now();
      void supervisor.stop().then(() => process.exit(0));
    } else if (performance.now() - stoppingSince > SAME_SIGNAL_MS) {
      void supervisor.abort().then(() => process.exit(0));
    }
  };
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);
  whenNpmIsGone(stop);

  await supervisor.start().catch(async (error: unknown) => {
    // A stop during start-up makes it fail.
    if (stoppingSince !== undefined) return;
    await supervisor.abort();
    const json = command.optsWithGlobals().json === true;
    process.exit(error instanceof ChildRefused ? error.exitCode : reportFailure(error, json));
  });
}

/** npm cannot pass on a SIGKILL, and the shell under npx passes on no signal at all. */
function whenNpmIsGone(then: () => void): void {
  if (!['start', 'npx'].includes(process.env.npm_lifecycle_event ?? '')) return;
  const parent = process.ppid;
  const watch = setInterval(() => {
    if (process.ppid === parent) return;
    clearInterval(watch);
    then();
  }, 250).unref();
}

async function migrateDatabase(command: Command): Promise<void> {
  const settings = readSettings(process.env);
  required(settings.databaseUrl, 'DATABASE_URL');
  const out = outputOf(command);
  const { migrate } = await import('../../libs/postgres/migrate.js');
  await migrate(settings, (message) => out.result({ message }, () => message)).catch(
    (error: NodeJS.ErrnoException) => {
      if (error instanceof SettingError) throw error;
      const { message, code, syscall } = error;
      const line = `Cannot migrate the database at DATABASE_URL: ${message || code}`;
      throw new Failure(syscall || !message ? 'unreachable' : 'failed', line);
    },
  );
}
