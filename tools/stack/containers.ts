import type * as Testcontainers from 'testcontainers';
import type { Env } from './child';
import { natsConfig } from './nats-config';
import { natsUrls, newNatsPasswords, type Broker } from './nats-servers';
import { DATABASE } from './postgres-server';
import { findNats, findPostgres } from './programs';
import { newSecret } from './secrets';
import { StartError } from './start-error';

const POSTGRES_IMAGE = 'postgres:17-alpine';
const NATS_IMAGE = 'nats:2.11-alpine';

export interface Containers {
  databaseUrl: string;
  broker: Broker;
  stop(): Promise<void>;
}

/**
 * Starts Postgres and NATS in containers if STACK asks for them, or if local programs cannot be
 * had. Otherwise it gives undefined. If the test process is killed, testcontainers' own reaper
 * removes them.
 */
export async function startContainersIfWanted(env: Env = {}): Promise<Containers | undefined> {
  const choice = process.env.STACK?.trim().toLowerCase();
  if (choice === 'local') return undefined;
  if (choice && choice !== 'containers') {
    throw new StartError(`STACK must be containers or local, not ${JSON.stringify(choice)}`);
  }
  const obstacle = choice ? undefined : await obstacleToLocalPrograms(env);
  if (!choice && !obstacle) return undefined;
  const library = await connect();
  if (typeof library !== 'string') return start(library);
  const lead = obstacle ? `${obstacle} Containers would do, too,` : 'STACK is containers,';
  throw new StartError(`${lead} but ${library}`);
}

/** Finds or downloads the servers that `env` does not name, and says why if it cannot. */
async function obstacleToLocalPrograms(env: Env): Promise<string | undefined> {
  const quietly = (): void => undefined;
  try {
    if (!env.DATABASE_URL) await findPostgres(quietly);
    if (!env.NATS_URL) await findNats(quietly);
    return undefined;
  } catch (error) {
    if (error instanceof StartError) return error.message;
    throw error;
  }
}

/** The library, once it has reached an engine, or why it cannot. */
async function connect(): Promise<typeof Testcontainers | string> {
  let library: typeof Testcontainers;
  try {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- jest refuses import()
    library = require('testcontainers') as typeof Testcontainers;
  } catch {
    return 'the testcontainers package is not installed';
  }
  return library.getContainerRuntimeClient().then(
    () => library,
    (error: Error) => `no container engine was found: ${error.message}`,
  );
}

async function start({ GenericContainer, Wait }: typeof Testcontainers): Promise<Containers> {
  const password = newSecret();
  const passwords = newNatsPasswords(true);
  const config = natsConfig({ name: 'nats', listen: '0.0.0.0:4222', storeDir: '/data', passwords });

  const postgres = await new GenericContainer(POSTGRES_IMAGE)
    .withEnvironment({
      POSTGRES_USER: DATABASE,
      POSTGRES_PASSWORD: password,
      POSTGRES_INITDB_ARGS: '--encoding=UTF8 --locale=C',
    })
    .withExposedPorts(5432)
    // The image starts the server once to set it up, and then for good.
    .withWaitStrategy(Wait.forLogMessage('ready to accept connections', 2))
    .start();
  try {
    const nats = await new GenericContainer(NATS_IMAGE)
      .withCopyContentToContainer([{ content: config, target: '/etc/replayboard.conf' }])
      .withCommand(['nats-server', '--config', '/etc/replayboard.conf'])
      .withExposedPorts(4222)
      .withWaitStrategy(Wait.forLogMessage('Server is ready'))
      .start();
    const postgresAt = `${postgres.getHost()}:${postgres.getMappedPort(5432)}`;
    const natsAt = `${nats.getHost()}:${nats.getMappedPort(4222)}`;
    return {
      databaseUrl: `postgres://${DATABASE}:${password}@${postgresAt}/${DATABASE}`,
      broker: { nodes: [], urlFor: natsUrls([natsAt], passwords) },
      stop: async () => void (await Promise.all([postgres.stop(), nats.stop()])),
    };
  } catch (error) {
    await postgres.stop();
    throw error;
  }
}
