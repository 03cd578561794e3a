/** The worker thread of a ModuleEngine. Here a game may throw, hang or run out of memory. */
import { workerData } from 'piscina';
import type { EngineInput, Finding } from '#contracts';
import { findGame, isRecord, type Game } from '#games';
import { importGame } from '../game-module';
import type { TimedFinding } from './engine';
import { checkedFinding, failure, rejection } from './finding';

const { slug, file } = workerData as { slug: string; file?: string };
let game: Game | undefined;

export async function load(): Promise<void> {
  game ??= file ? (await importGame(file)).game : findGame(slug);
}

export async function replay(inputs: EngineInput[]): Promise<TimedFinding[]> {
  await load();
  return inputs.map((input) => {
    const start = performance.now();
    return { finding: judge(input), seconds: (performance.now() - start) / 1000 };
  });
}

function judge({ rulesVersion, seed, mode, log, durationMs, ticketAgeMs }: EngineInput): Finding {
  try {
    const rules = game!.rules[rulesVersion];
    const play = { log, durationMs, ...(mode && { mode }) };
    const replayed: unknown = rules.replay(seed, play);
    if (isRecord(replayed) && replayed.rejected !== undefined) return rejection(replayed.rejected);
    return checkedFinding(replayed, rules.flags(play, ticketAgeMs), durationMs);
  } catch (error) {
    return failure(String(error), error instanceof Error ? error.stack : undefined);
  }
}
