/** `replayboard/testing` */
import { tmpdir } from 'node:os';
import { attach } from './attach';
import { startContainersIfWanted } from './containers';
import { explainFullDisk } from './full-disk';
import type { StackOptions, TestStack } from './kit';
import { startRig } from './rig';

export type * from './kit';

/** Starts Postgres, NATS and the four services on free ports, with rate limits off. */
export async function startStack({ env }: StackOptions = {}): Promise<TestStack> {
  const containers = await startContainersIfWanted(env);
  // The receivers of `captureWebhooks` are on loopback.
  const options = { env: { WEBHOOK_ALLOW_PRIVATE: 'on', ...env } };
  const rig = await startRig(options, containers).catch(async (error: unknown) => {
    await containers?.stop();
    throw explainFullDisk(error, tmpdir());
  });
  const kit = attach(rig.handle);
  const stop = async (): Promise<void> => {
    await kit.stop();
    await rig.stop();
    await containers?.stop();
  };
  return { ...kit, stop };
}

/** Uses a stack that another process on this machine has started, and that stays that process's. */
export async function attachStack(handle: string | undefined): Promise<TestStack> {
  return attach(handle);
}
