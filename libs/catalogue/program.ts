/** What replays one rules version of a manifest's game. */
export type Program = ProgramCommand | WasmProgram;

export interface ProgramCommand {
  command: readonly string[];
  folder: string;
  maxMemoryMiB: number;
}

/** A program that was compiled for WASI. */
export interface WasmProgram {
  wasm: string;
  maxMemoryMiB: number;
}

/** Stands in such a game's rules for what only its program can do. */
export function leaveToProgram(): never {
  throw new Error('This game is replayed by a program, which openEngines starts.');
}
