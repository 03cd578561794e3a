/** What a ModuleProcess runs. */
// First, as it explains.
import { loadPinned, type PinnedFiles } from '../pinned-files';
import { readFile } from 'node:fs/promises';
import type { WasmProgram } from '../program';
import { importGame } from '../game-module';
import type { EngineOrder, TimedFinding } from './engine';
import { judgeTimed } from './judge';

export type Order = { source: string | WasmProgram; pinned: PinnedFiles } | EngineOrder;

/** `pinned` comes whenever it has grown. */
export interface Report {
  timed?: TimedFinding;
  pinned?: PinnedFiles;
  error?: string;
}

type Judge = (order: EngineOrder) => TimedFinding;

const send = process.send!.bind(process);
// A library that finds this takes it for its own channel.
delete process.send;

let judge: Judge;
let pinned: PinnedFiles;
let reported = 0;

async function load(source: string | WasmProgram): Promise<Judge> {
  if (typeof source === 'string') {
    const { game } = await loadPinned(pinned, () => importGame(source));
    return (order) => judgeTimed(game, order);
  }
  const { WasmRules } = await import('./wasm-rules.js');
  const bytes = await loadPinned(pinned, () => readFile(source.wasm));
  const rules = new WasmRules(bytes, source.maxMemoryMiB);
  return (order) => rules.judge(order);
}

async function obey(order: Order): Promise<Report> {
  if ('source' in order) {
    ({ pinned } = order);
    reported = pinned.bytes.size;
    judge = await load(order.source);
  }
  const timed = 'source' in order ? undefined : judge(order);
  if (pinned.bytes.size === reported) return { timed };
  reported = pinned.bytes.size;
  return { timed, pinned };
}

process.on('message', (order: Order) => {
  obey(order).then(send, (error: unknown) => send({ error: String(error) }));
});
