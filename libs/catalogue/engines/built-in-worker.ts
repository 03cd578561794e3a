/** What a BuiltInThread runs. */
import { workerData } from 'piscina';
import type { EngineInput } from '#contracts';
import { findGame } from '#games';
import type { TimedFinding } from './engine';
import { judgeTimed } from './judge';

/** Without an input, this only shows that the thread has loaded. */
export default function replay(input: EngineInput | null): TimedFinding | null {
  return input && judgeTimed(findGame(workerData as string)!, input);
}
