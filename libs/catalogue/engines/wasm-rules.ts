import type { WASI } from '@bjorn3/browser_wasi_shim';
import { MIB } from '../../contracts/limits/units';
import type { EngineOrder, TimedFinding } from './engine';
import { failure } from './finding';
import { answerIn, byLines, jobLine, judgeAnswer, outputLimit, tailWith } from './job-lines';
import type { Answer } from './job-lines';
import { overMemory } from './memory-limit';
import { wasiFor } from './wasi';

type Instance = Parameters<WASI['start']>[0];

/** TypeScript has these only among the DOM's types. */
declare const WebAssembly: {
  Module: {
    new (bytes: Uint8Array): object;
    imports(module: object): { module: string; name: string }[];
    exports(module: object): { name: string }[];
  };
  Instance: new (module: object, imports: object) => Instance;
};

const WASI_MODULE = 'wasi_snapshot_preview1';
/** The same for every run, so that nothing but the play can change a result. */
const JOB_ID = 'job';

/** Thrown through the module, to end it. */
class Stop extends Error {}

/** A program that was compiled for WASI. It is compiled once, and each run gets an instance of its own. */
export class WasmRules {
  private readonly module: object;

  /** Throws if the module could not be run. */
  constructor(
    bytes: Uint8Array,
    private readonly maxMemoryMiB: number,
  ) {
    this.module = new WebAssembly.Module(bytes);
    const { wasiImport } = wasiFor(0, { stdin: '', stdout() {}, stderr() {} });
    const foreign = WebAssembly.Module.imports(this.module)
      .filter(({ module, name }) => module !== WASI_MODULE || !Object.hasOwn(wasiImport, name))
      .map(({ module, name }) => `${module}.${name}`);
    if (foreign.length > 0)
      throw new Error(`it may import only from ${WASI_MODULE}, but imports ${foreign.join(', ')}`);
    const exported = WebAssembly.Module.exports(this.module).map(({ name }) => name);
    if (!exported.includes('_start') || !exported.includes('memory'))
      throw new Error('it must export _start and memory, as a WASI program with a main does');
  }

  judge(order: EngineOrder): TimedFinding {
    const start = performance.now();
    const { answer, cause, tail } = this.run(order);
    const { finding, timeline } = answer
      ? judgeAnswer(answer, order)
      : { finding: failure(`the module ${cause}`, tail), timeline: undefined };
    return { finding, timeline, seconds: (performance.now() - start) / 1000 };
  }

  private run(order: EngineOrder): { answer?: Answer; cause: string; tail: string } {
    let answer: Answer | undefined;
    let [cause, tail, printed] = ['', '', 0];
    const limit = outputLimit(order.log);
    const note = (line: string): unknown => (tail = tailWith(tail, line));
    const stdout = byLines((line) => (answer ??= answerIn(line, JOB_ID)) ?? note(line));
    const stderr = byLines(note);
    const watched = (print: typeof stdout) => (text: string) => {
      print(text);
      if (answer) throw new Stop();
      if ((printed += text.length) > limit)
        throw new Stop(`printed over ${limit} bytes without an answer`);
    };
    const wasi = wasiFor(order.seed, {
      stdin: jobLine(JOB_ID, order),
      stdout: watched(stdout),
      stderr: watched(stderr),
    });

    let instance: Instance | undefined;
    let thrown: unknown;
    try {
      instance = new WebAssembly.Instance(this.module, { [WASI_MODULE]: wasi.wasiImport });
      cause = `exited with code ${wasi.start(instance)} and no answer`;
    } catch (error) {
      cause = error instanceof Stop ? error.message : `failed with ${String((thrown = error))}`;
    }
    for (const print of [stdout, stderr]) print('\n');
    if (thrown instanceof Error) thrown.stack?.match(/^.*wasm:\/\/.*$/gm)?.forEach(note);

    // Growth is not refused, since C goes on with a null pointer, and the limit would change a score.
    const heldBytes = instance?.exports.memory.buffer.byteLength ?? 0;
    if (heldBytes > this.maxMemoryMiB * MIB) return { cause: overMemory(this.maxMemoryMiB), tail };
    return { answer, cause, tail };
  }
}
