import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type * as Testcontainers from 'testcontainers';
import { natsConfig } from './nats-config';
import { natsUrls, newNatsPasswords, type Broker } from './nats-servers';
import { DATABASE } from './postgres-server';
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
 * Starts Postgres and NATS in containers, or gives undefined where local programs are to be used.
 * If the test process is killed, testcontainers' own reaper removes them.
 */
export async function startContainersIfWanted(): Promise<Containers | undefined> {
  const choice = process.env.STACK?.trim().toLowerCase();
  if (choice === 'local') return undefined;
  if (choice && choice !== 'containers') {
    throw new StartError(`STACK must be containers or local, not ${JSON.stringify(choice)}`);
  }
  const library = await connect();
  if (typeof library !== 'string') return start(library);
  if (choice) throw new StartError(`STACK is containers, but ${library}`);
  return undefined;
}

/** The library, once it has reached an engine, or why it cannot. */
async function connect(): Promise<typeof Testcontainers | string> {
  if (!engineMayRun()) return 'no container engine was found; start one or set DOCKER_HOST';
  let library: typeof Testcontainers;
  try {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- jest refuses import()
    library = require('testcontainers') as typeof Testcontainers;
  } catch {
    return 'the testcontainers package is not installed';
  }
  return library.getContainerRuntimeClient().then(
    () => library,
    (error: Error) => `no container engine answers: ${error.message}`,
  );
}

/** Spares each test file the loading of testcontainers on a machine that has no engine. */
function engineMayRun(): boolean {
  const { DOCKER_HOST, XDG_RUNTIME_DIR } = process.env;
  if (DOCKER_HOST) return !DOCKER_HOST.startsWith('unix://') || existsSync(DOCKER_HOST.slice(7));
  const folders = ['/var/run', XDG_RUNTIME_DIR, join(homedir(), '.docker/run')];
  return (
    folders.some((folder) => folder && existsSync(join(folder, 'docker.sock'))) ||
    existsSync(join(homedir(), '.testcontainers.properties'))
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
