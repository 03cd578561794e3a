/** What a BuiltInThread runs. */
import { workerData } from 'piscina';
import type { EngineInput } from '#contracts';
import { findGame } from '#games';
import type { TimedFinding } from './engine';
import { judgeSome } from './judge';

export default function replay(inputs: EngineInput[]): TimedFinding[] {
  return judgeSome(findGame(workerData as string)!, inputs);
}
