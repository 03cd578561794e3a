import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { ENGINE_LIMITS } from '#contracts';
import type { ProgramCommand } from '../program';

/** What changes by itself, or is no part of a game's rules. */
const NOT_RULES = /^\.|^(node_modules|__pycache__)$|\.(log|out)$/;

interface Noted {
  stamp: string | undefined;
  mode: number;
  /** Absent if there was no room for it. */
  bytes?: Buffer;
}

/**
 * The files of a manifest's programs as they were at start: its folder, and any that a command names.
 * A program runs where it lies until one of them changes, and from then on starts in a copy.
 */
export class ProgramFiles {
  private noted: Map<string, Noted> | undefined;
  private copy: string | undefined;

  constructor(private readonly programs: readonly ProgramCommand[]) {}

  /** The first call takes note of the files. Throws if one has changed that cannot be put back. */
  asAtStart(program: ProgramCommand): ProgramCommand {
    const noted = (this.noted ??= note(this.programs));
    const changed = [...noted].filter(([file, { stamp }]) => stampOf(file) !== stamp);
    if (changed.length === 0) return program;
    const [lost] = changed.find(([, { bytes }]) => !bytes) ?? [];
    if (lost) throw new Error(`${lost} has changed since this service started; restart it`);

    if (!this.copy || !fs.existsSync(this.copy)) this.copy = writeCopy(noted);
    const { copy } = this;
    const moved = (word: string): string =>
      isAbsolute(word) && noted.has(resolve(word)) ? join(copy, word) : word;
    return { ...program, command: program.command.map(moved), folder: join(copy, program.folder) };
  }

  close(): void {
    if (this.copy) fs.rmSync(this.copy, { recursive: true, force: true });
  }
}

function note(programs: readonly ProgramCommand[]): Map<string, Noted> {
  const named = programs.flatMap(({ command, folder }) =>
    command.map((word) => resolve(folder, word)),
  );
  const noted = new Map<string, Noted>();
  let room: number = ENGINE_LIMITS.keptProgramBytes;
  for (const file of new Set([...named, ...pathsUnder(programs[0].folder)])) {
    const stats = ifReadable(() => fs.statSync(file));
    if (!stats?.isFile()) continue;
    const stamp = stampOf(file);
    const bytes = stats.size <= room ? ifReadable(() => fs.readFileSync(file)) : undefined;
    room -= bytes?.length ?? 0;
    noted.set(file, { stamp, mode: stats.mode, bytes });
  }
  return noted;
}

/** Nearest first, since a manifest may lie at the top of a large project. */
function pathsUnder(top: string): string[] {
  const paths: string[] = [];
  const folders = [top];
  for (const folder of folders) {
    if (paths.length >= ENGINE_LIMITS.keptProgramFiles) break;
    const isDataDir = fs.existsSync(join(folder, 'processes.json'));
    if (isDataDir && folder !== top) continue;
    for (const entry of entriesOf(folder)) {
      if (NOT_RULES.test(entry.name) || (isDataDir && entry.isDirectory())) continue;
      paths.push(join(folder, entry.name));
      if (entry.isDirectory()) folders.push(join(folder, entry.name));
    }
  }
  return paths;
}

/** Each kept file at its whole path under a new folder, among links to the rest, so that `..` still works. */
function writeCopy(noted: Map<string, Noted>): string {
  const copy = fs.mkdtempSync(join(tmpdir(), 'replayboard-rules-'));
  const folders = new Set<string>();
  for (const [file, { bytes, mode }] of noted) {
    if (!bytes) continue;
    fs.mkdirSync(join(copy, dirname(file)), { recursive: true });
    fs.writeFileSync(join(copy, file), bytes, { mode });
    folders.add(dirname(file));
  }
  // A set also visits what is added to it meanwhile.
  for (const folder of folders) {
    folders.add(dirname(folder));
    for (const { name } of entriesOf(folder)) {
      const link = join(copy, folder, name);
      if (name !== '__pycache__' && !fs.existsSync(link)) fs.symlinkSync(join(folder, name), link);
    }
  }
  return copy;
}

function stampOf(file: string): string | undefined {
  const stats = ifReadable(() => fs.statSync(file));
  return stats && `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
}

function entriesOf(folder: string): fs.Dirent[] {
  return ifReadable(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
}

/** What this user cannot read, the program cannot either. */
function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
