import { readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { bundleGame, draws, pinGames, type Catalogue } from '#catalogue';
import { PACKAGE_ROOT } from '#runtime';
import { counted } from '../../output';
import { inAnotherProcess, type Check, type Trial } from './check';
import type { Reached } from './watching-process';

/** Finds what JavaScript engines disagree on. A player's browser must get the server's score. */
export async function checkPortability(catalogue: Catalogue, trials: Trial[]): Promise<Check> {
  const { game, file, programs } = catalogue.loaded.at(-1)!;
  const name = 'portability';
  if (programs) return { name, summary: 'a program is not looked into', problems: [] };

  const runs = trials.filter(({ finding }) => !('error' in finding)).map(({ run }) => run);
  const reached = await inAnotherProcess<Reached[]>('watching-process', { file: file!, runs });
  const problems: string[] = [];
  const warnings: string[] = [];
  for (const { call, place, rulesVersion, isInScope } of reached) {
    if (rulesVersion === undefined) {
      warnings.push(
        `${call} is called while the game loads, ${place}. If the rules use its result, work that out in init.`,
      );
    } else if (rulesVersion < game.rulesVersion) {
      warnings.push(
        `Rules ${rulesVersion} reach the engine's own ${call}, ${place}. Leave them so, since their scores must not change.`,
      );
    } else {
      const remedy = isInScope
        ? 'It was kept before the kit had loaded: import replayboard/kit first.'
        : 'Use defineGame, or wrap replay in portable(), from replayboard/kit.';
      problems.push(`Rules ${rulesVersion} reach the engine's own ${call}, ${place}.\n${remedy}`);
    }
  }
  for (const each of await filesWithPowers(catalogue))
    warnings.push(`${each} uses **, on which engines disagree. In rules, use Math.pow.`);
  if (draws(game)) await bundleGame(file!).catch(({ message }: Error) => problems.push(message));
  const summary = `${counted(runs.length, 'run')} watched for the engine's own Math and clocks`;
  return { name, summary, problems, warnings };
}

/** esbuild, told that there is no such operator, puts a call in the place of each. */
async function filesWithPowers(catalogue: Catalogue): Promise<string[]> {
  const { transform } = await import('esbuild');
  const files: string[] = [];
  for (const file of (await pinGames(catalogue)).bytes.keys()) {
    const isOurs = file.startsWith(join(PACKAGE_ROOT, 'dist')) || file.includes('@noble');
    if (isOurs || !/\.[cm]?js$/.test(file)) continue;
    const source = await readFile(file, 'utf8');
    const { code } = await transform(source, { supported: { 'exponent-operator': false } });
    if (code.includes('__pow(') && !source.includes('__pow(')) files.push(relative('', file));
  }
  return files;
}
