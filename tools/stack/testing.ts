/** `replayboard/testing` */
import { tmpdir } from 'node:os';
import { startContainersIfWanted } from './containers';
import { explainFullDisk } from './full-disk';
import type { StackOptions, TestStack } from './kit';
import { startRig } from './rig';

export type * from './kit';

/** Starts Postgres, NATS and the four services on free ports, with rate limits off. */
export async function startStack({ env }: StackOptions = {}): Promise<TestStack> {
  const containers = await startContainersIfWanted(env);
  const rig = await startRig({ env }, containers).catch(async (error: unknown) => {
    await containers?.stop();
    throw explainFullDisk(error, tmpdir());
  });
  const { url, adminToken, client, createPlayer, prepareRun, playRun } = rig;
  const { nextSeed, setClock, advanceClock, resetClock } = rig;
  const stop = async (): Promise<void> => {
    await rig.stop();
    await containers?.stop();
  };
  const controls = { nextSeed, setClock, advanceClock, resetClock };
  return { url, adminToken, client, ...controls, createPlayer, prepareRun, playRun, stop };
}
