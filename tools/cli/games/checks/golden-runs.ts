/** Golden runs are saved replays whose scores must never change. */
import { writeFile } from 'node:fs/promises';
import { join, parse, relative } from 'node:path';
import type { Catalogue } from '#catalogue';
import type { AdminReplay } from '#contracts';
import { isRecord, type Game } from '#games';
import { Failure } from '../../failure';
import { readJson, systemReason } from '../../input-file';
import { counted, indentedJson } from '../../output';
import { checkedReplay } from '../replays';
import { nameOf, summaryOf, type Check, type Trial } from './check';

export function goldenFileOf(entryFile: string): string {
  const { dir, name } = parse(entryFile);
  return relative('.', join(dir, `${name}.golden.json`));
}

/** Each file holds one replay or a list. `refused` are those that the game no longer takes. */
export async function readGoldenRuns(
  files: string[],
  game: Game,
  catalogue: Catalogue,
): Promise<{ runs: AdminReplay[]; refused: string[] }> {
  const runs: AdminReplay[] = [];
  const refused: string[] = [];
  for (const file of files) {
    for (const [index, given] of [await readJson(file)].flat().entries()) {
      const place = `Run ${index + 1} of ${file}`;
      if (!isRecord(given) || given.game !== game.slug) {
        throw new Failure('bad_input', `${place} is not a replay whose game is "${game.slug}"`);
      }
      try {
        const run = checkedReplay(given, catalogue);
        if (typeof run === 'string') refused.push(`${place} cannot be replayed: ${run}`);
        else runs.push(run);
      } catch (error) {
        refused.push(`${place} makes parse throw: ${String(error)}`);
      }
    }
  }
  return { runs, refused };
}

export function checkGoldenRuns(trials: Trial[], refused: string[]): Check {
  const changed = trials.flatMap(({ run, finding }) => {
    const now = 'outcome' in finding ? finding.outcome.score : summaryOf(finding);
    if (run.verifiedScore === null || run.verifiedScore === now) return [];
    return `${nameOf(run)} scored ${run.verifiedScore}, and now gives ${now}. Put new rules under a new version.`;
  });
  const count = trials.length + refused.length;
  const summary = count > 0 ? `${counted(count, 'run')} compared` : 'none yet; --record saves some';
  return { name: 'golden runs', summary, problems: [...refused, ...changed] };
}

/** Saves each different run that has a score, and gives their number. */
export async function recordGoldenRuns(file: string, trials: Trial[]): Promise<number> {
  const runs = new Map<string, AdminReplay>();
  for (const { run, finding } of trials) {
    if (!('outcome' in finding)) continue;
    const golden = { ...run, verifiedScore: finding.outcome.score };
    runs.set(JSON.stringify(golden), golden);
  }
  await writeFile(file, `${indentedJson([...runs.values()])}\n`).catch((error: Error) => {
    throw new Failure('bad_input', `Cannot write ${file}: ${systemReason(error)}`);
  });
  return runs.size;
}
