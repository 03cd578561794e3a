import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { GAME_LIMITS, PROGRAM_LIMITS } from '#contracts';
import { findUnknownField, isRecord, quote, reject, type Parsed, type Play } from '#games';
import { decodeText } from '#runtime';
import type { LoadedGame } from './catalogue';
import {
  checkGame,
  demand,
  GAME_DEFAULTS,
  isTextList,
  isWhole,
  refuseUnknownFields,
} from './check-game';
import { leaveToProgram, type Program } from './program';
import { storablePlay } from './storable-play';

const FIELDS = [
  ...['$schema', 'slug', 'name', 'rulesVersion', 'minRulesVersion', 'rules', 'modes'],
  ...['lowerIsBetter', 'maxLogBytes', 'guide', 'replays', 'replayTimeLimitMs', 'viewerUrl'],
  ...['scoreFormat', 'periods', 'paramsRequired', 'liveLimits', 'live', 'maxMemoryMiB'],
  ...Object.keys(GAME_DEFAULTS),
];

/** Reads the manifest of a game whose runs are replayed by a program. */
export async function readManifest(file: string): Promise<LoadedGame> {
  const manifest: unknown = JSON.parse(decodeText(await readFile(file)));
  demand(isRecord(manifest), 'a manifest must be a JSON object');
  refuseUnknownFields(manifest, FIELDS, 'a manifest');
  // Many languages print an unset member as null.
  const given = Object.entries(manifest).filter(([, value]) => value !== null);
  const {
    maxLogBytes = GAME_LIMITS.defaultLogBytes,
    maxMemoryMiB,
    live = false,
    rules: versions,
    ...facts
  } = Object.fromEntries(given);
  demand(
    isWhole(maxLogBytes, 1, GAME_LIMITS.logBytes),
    `maxLogBytes must be a whole number from 1 to ${GAME_LIMITS.logBytes}`,
  );
  const [least, most] = PROGRAM_LIMITS.memoriesMiB;
  demand(
    maxMemoryMiB === undefined || isWhole(maxMemoryMiB, least, most),
    `maxMemoryMiB must be a whole number from ${least} to ${most}`,
  );
  demand(typeof live === 'boolean', 'live must be true or false');
  demand(isRecord(versions), 'rules must be an object such as {"1": {"command": ["./engine"]}}');

  const programs: Record<string, Program> = {};
  const rules: Record<string, object> = {};
  for (const [version, each] of Object.entries(versions)) {
    demand(isRecord(each), `rules ${version} must be an object with a command or a wasm`);
    refuseUnknownFields(each, ['command', 'wasm', 'unchangedModes', 'seeds'], `rules ${version}`);
    programs[version] = programOf(each, version, dirname(file), maxMemoryMiB);
    rules[version] = {
      parse: (fields: Record<string, unknown>) => parseOpaqueLog(fields, maxLogBytes),
      replay: leaveToProgram,
      gameTimeMs: live ? leaveToProgram : undefined,
      flags: () => [],
      unchangedModes: each.unchangedModes,
      seeds: each.seeds,
    };
  }
  const game: Record<string, unknown> = { ...GAME_DEFAULTS, ...facts, rules };
  checkGame(game);
  return { game, file, programs };
}

function programOf(
  { command, wasm }: Record<string, unknown>,
  version: string,
  folder: string,
  maxMemoryMiB: number | undefined,
): Program {
  const { wasmMemoryMiB, nativeMemoryMiB } = PROGRAM_LIMITS;
  if (wasm !== undefined) {
    demand(
      typeof wasm === 'string' && wasm && command === undefined,
      `the wasm of rules ${version} must be a path such as "rules.wasm", in place of a command`,
    );
    return { wasm: resolve(folder, wasm), maxMemoryMiB: maxMemoryMiB ?? wasmMemoryMiB };
  }
  demand(
    isTextList(command) && command[0],
    `the command of rules ${version} must be a list such as ["python3", "engine.py"]`,
  );
  return { command, folder, maxMemoryMiB: maxMemoryMiB ?? nativeMemoryMiB };
}

function parseOpaqueLog(fields: Record<string, unknown>, maxLogBytes: number): Parsed<Play> {
  const unknown = findUnknownField(fields, ['log', 'durationMs']);
  if (unknown !== undefined) {
    const reason = `Unknown field ${quote(unknown)}: this game's finish takes name, log and durationMs.`;
    return reject('invalid_request', reason);
  }
  const { log } = fields;
  if (typeof log !== 'string') {
    return reject('invalid_request', 'log is required and must be a string.');
  }
  if (Buffer.byteLength(log) > maxLogBytes) {
    return reject('invalid_log', `log must be at most ${maxLogBytes} bytes.`);
  }
  // Clients in many languages send an unset field as null, and a time with a fraction.
  const sent = fields.durationMs ?? 0;
  const durationMs = typeof sent === 'number' ? Math.round(sent) + 0 : undefined;
  if (!isWhole(durationMs, 0, Number.MAX_SAFE_INTEGER)) {
    return reject('invalid_request', 'durationMs must be a number of milliseconds, 0 or more.');
  }
  return storablePlay({ log, durationMs });
}
