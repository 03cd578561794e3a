/** What a ModuleProcess runs. */
// First, as it explains.
import { loadPinned, type PinnedFiles } from '../pinned-files';
import type { EngineInput } from '#contracts';
import type { Game } from '#games';
import { importGame } from '../game-module';
import type { TimedFinding } from './engine';
import { judgeTimed } from './judge';

export type Order = { file: string; pinned: PinnedFiles } | EngineInput;

/** `pinned` comes whenever it has grown. */
export interface Report {
  timed?: TimedFinding;
  pinned?: PinnedFiles;
  error?: string;
}

const send = process.send!.bind(process);
// A library that finds this takes it for its own channel.
delete process.send;

let game: Game;
let pinned: PinnedFiles;
let reported = 0;

async function obey(order: Order): Promise<Report> {
  if ('file' in order) {
    ({ pinned } = order);
    reported = pinned.bytes.size;
    ({ game } = await loadPinned(pinned, () => importGame(order.file)));
  }
  const timed = 'file' in order ? undefined : judgeTimed(game, order);
  if (pinned.bytes.size === reported) return { timed };
  reported = pinned.bytes.size;
  return { timed, pinned };
}

process.on('message', (order: Order) => {
  obey(order).then(send, (error: unknown) => send({ error: String(error) }));
});
