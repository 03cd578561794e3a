/** What a manifest's programs and WebAssembly modules may use. */
export const PROGRAM_LIMITS = {
  /** The default `maxMemoryMiB` of a module, which has no runtime but its own. */
  wasmMemoryMiB: 256,
  /** That of a native program, which may be a whole game engine. */
  nativeMemoryMiB: 1024,
  /** The least and the most of `maxMemoryMiB`. */
  memoriesMiB: [1, 65_536],
  /** What the process around a module may hold besides: Node, compiled code and a run's text. */
  wasmHostMiB: 256,
  /** Reading a program's memory takes about 2 ms, and in this much work it can fill only some MiB. */
  workPerReadingMs: 10,
  /** A timeline may have an entry for each character of the log, and each is allowed this much output. */
  timelineEntryBytes: 24,
} as const;
