import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename, join, resolve } from 'node:path';
import type { Command } from 'commander';
import { GAME_LIMITS } from '#contracts';
import { findGame } from '#games';
import { PACKAGE_ROOT } from '../../../libs/runtime/package-root';
import { Failure } from '../failure';
import { systemReason } from '../input-file';
import { outputOf } from '../session';

const TEMPLATE = join(PACKAGE_ROOT, 'examples/starter');

export function addNewGameCommand(program: Command): void {
  program
    .command('new-game')
    .description('write a small working game with a test, to start your own from')
    .argument('<dir>', 'a folder, whose name becomes the slug')
    .action(async (dir: string, _options, command: Command) => {
      const slug = slugOf(dir);
      const files = await copyTemplate(dir, slug).catch((error: Error) => {
        if (error instanceof Failure) throw error;
        throw new Failure('bad_input', `Cannot write to ${dir}: ${systemReason(error)}`);
      });
      const entry = join(dir, 'game.mjs');
      const out = outputOf(command);
      out.result({ slug, entry, files }, () => nextSteps(slug, entry, files));
      if (!findsReplayboard(entry))
        out.note(
          `The game imports replayboard/kit: install replayboard in ${dir} or a folder above it.`,
        );
    });
}

function slugOf(dir: string): string {
  const plain = basename(resolve(dir)).normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const words = plain.slice(0, GAME_LIMITS.slugLength).match(/[a-z\d][a-z\d_]*/g);
  const slug = words?.join('-');
  if (!slug)
    throw new Failure(
      'bad_input',
      `The name of ${dir} is the game's slug, so it needs a Latin letter or a digit`,
    );
  if (findGame(slug))
    throw new Failure('bad_input', `"${slug}" is a built-in game; choose another name`);
  return slug;
}

async function copyTemplate(dir: string, slug: string): Promise<string[]> {
  const names = await readdir(TEMPLATE);
  await mkdir(dir, { recursive: true });
  const taken = (await readdir(dir)).find((name) => names.includes(name));
  if (taken)
    throw new Failure('bad_input', `${join(dir, taken)} exists already; nothing was written`);

  const title = slug.replace(/[-_]/g, ' ').replace(/\b\w/g, (letter) => letter.toUpperCase());
  for (const name of names) {
    const text = await readFile(join(TEMPLATE, name), 'utf8');
    const renamed = text
      .replace(/((?:slug|"game"): ['"])starter/g, (_, before: string) => before + slug)
      .replace("'Starter'", `'${title}'`);
    await writeFile(join(dir, name), renamed);
  }
  return names.map((name) => join(dir, name));
}

function findsReplayboard(entry: string): boolean {
  try {
    return Boolean(createRequire(resolve(entry)).resolve('replayboard/kit'));
  } catch {
    return false;
  }
}

function nextSteps(slug: string, entry: string, files: string[]): string {
  const word = /^[\w./-]+$/.test(entry) ? entry : `'${entry.replaceAll("'", "'\\''")}'`;
  return `Wrote ${files.join(', ')}. Next:
  npx replayboard check-game ${word}
  GAME_MODULES=${word} npx replayboard start
and play it at http://127.0.0.1:3000/games/${slug}/play`;
}
