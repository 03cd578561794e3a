import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import openWabt from 'wabt';

/**
 * A WASI program that obeys the first letter of its log, for tests and the benchmark, which have no
 * C compiler. Its score is how many runs its instance has seen, unless the letter says otherwise.
 */
const PUPPET = (extra: string): string => `(module
  (import "wasi_snapshot_preview1" "fd_read" (func $read (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "clock_time_get" (func $clock (param i32 i64 i32) (result i32)))
  (import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "environ_sizes_get" (func $environ (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "sock_accept" (func $accept (param i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "path_open"
    (func $open (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)))
  ${extra}
  ;; As much as a Rust program begins with. The job is read to 1024.
  (memory (export "memory") 17)
  (data (i32.const 100) "\\"score\\":          ,\\"timeline\\":[[1,0],[2,20000]]}\\n")
  (data (i32.const 200) "rules.wasm")
  (global $runs (mut i32) (i32.const 0))

  (func $print (param $start i32) (param $length i32)
    (i32.store (i32.const 0) (local.get $start))
    (i32.store (i32.const 4) (local.get $length))
    (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8))))

  ;; Where these four bytes first stand in the job.
  (func $find (param $text i32) (result i32) (local $at i32)
    (local.set $at (i32.const 1023))
    (loop $next (br_if $next (i32.ne (local.get $text)
      (i32.load (local.tee $at (i32.add (local.get $at) (i32.const 1)))))))
    (local.get $at))

  (func $obey (param $letter i32) (result i32)
    (if (i32.eq (local.get $letter) (i32.const ${code('t')})) (then unreachable))
    (if (i32.eq (local.get $letter) (i32.const ${code('h')})) (then (loop $hang (br $hang))))
    (if (i32.eq (local.get $letter) (i32.const ${code('p')}))
      (then (loop $flood (call $print (i32.const 4096) (i32.const 4096)) (br $flood))))
    (if (i32.eq (local.get $letter) (i32.const ${code('g')}))
      (then (drop (memory.grow (i32.const 1024)))))
    (if (i32.eq (local.get $letter) (i32.const ${code('m')})) (then
      (memory.fill (i32.shl (memory.grow (i32.const 8192)) (i32.const 16)) (i32.const 1) (i32.const 0x20000000))
      (loop $hang (br $hang))))
    (if (i32.eq (local.get $letter) (i32.const ${code('f')})) (then (return
      (call $open (i32.const 3) (i32.const 0) (i32.const 200) (i32.const 10) (i32.const 0)
        (i64.const 2) (i64.const 0) (i32.const 0) (i32.const 16)))))
    (if (i32.eq (local.get $letter) (i32.const ${code('s')}))
      (then (return (call $accept (i32.const 0) (i32.const 0) (i32.const 16)))))
    (i32.store (i32.const 16) (global.get $runs))
    (if (i32.eq (local.get $letter) (i32.const ${code('c')}))
      (then (drop (call $clock (i32.const 0) (i64.const 0) (i32.const 16)))))
    (if (i32.eq (local.get $letter) (i32.const ${code('r')}))
      (then (drop (call $random (i32.const 16) (i32.const 4)))))
    (if (i32.eq (local.get $letter) (i32.const ${code('e')}))
      (then (drop (call $environ (i32.const 16) (i32.const 20)))))
    (i32.load (i32.const 16)))

  (func (export "_start") (local $score i32) (local $digit i32)
    (global.set $runs (i32.add (global.get $runs) (i32.const 1)))
    (i32.store (i32.const 0) (i32.const 1024))
    (i32.store (i32.const 4) (i32.const 1000000))
    (drop (call $read (i32.const 0) (i32.const 0) (i32.const 1) (i32.const 8)))
    (local.set $score (call $obey (i32.load8_u offset=4 (call $find (i32.const ${code('g":"')})))))
    (local.set $digit (i32.const 118))
    (loop $next
      (i32.store8 (local.tee $digit (i32.sub (local.get $digit) (i32.const 1)))
        (i32.add (i32.const ${code('0')}) (i32.rem_u (local.get $score) (i32.const 10))))
      (br_if $next (local.tee $score (i32.div_u (local.get $score) (i32.const 10)))))
    ;; The job begins with its id, and so does the answer.
    (call $print (i32.const 1024) (i32.sub (call $find (i32.const ${code('"see')})) (i32.const 1024)))
    (call $print (i32.const 100) (i32.const 49))))`;

function code(text: string): number {
  return Buffer.from(text).readUIntLE(0, text.length);
}

/** `extra` stands after its imports. */
export async function wasmPuppet(extra = ''): Promise<Uint8Array> {
  return (await openWabt()).parseWat('puppet.wat', PUPPET(extra)).toBinary({}).buffer;
}

export const PUPPET_GAME = { slug: 'puppet', name: 'Puppet', rulesVersion: 1 };

/** Writes it into a folder as a game, with `more` in its manifest, and gives the manifest's path. */
export async function writePuppetGame(folder: string, more: object = {}): Promise<string> {
  const manifest = join(folder, 'game.json');
  const rules = { 1: { wasm: 'rules.wasm' } };
  await writeFile(join(folder, 'rules.wasm'), await wasmPuppet());
  await writeFile(manifest, JSON.stringify({ ...PUPPET_GAME, rules, ...more }));
  return manifest;
}
