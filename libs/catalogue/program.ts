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
