import { isDeepStrictEqual } from 'node:util';
import type { Engines } from '#catalogue';
import { nameOf, summaryOf } from '../../../../libs/catalogue/golden-runs';
import { counted } from '../../output';
import { inAnotherProcess, replayAll, type Check, type Trial } from './check';

/** Another server may differ in these. Turkish has its own rules for case, numbers and sorting. */
const ELSEWHERE = { TZ: 'Pacific/Chatham', LANG: 'tr_TR.UTF-8', LC_ALL: 'tr_TR.UTF-8' };

export async function checkDeterminism(
  engines: Engines,
  file: string,
  trials: Trial[],
): Promise<Check> {
  // In the opposite order, so that state which one run leaves for the next shows.
  const first = trials.filter(({ finding }) => !('error' in finding)).reverse();
  const runs = first.map(({ run }) => run);
  const differences = (again: Trial[], when: string): string[] =>
    again.flatMap(({ run, finding }, index) => {
      const before = first[index].finding;
      if (isDeepStrictEqual(finding, before)) return [];
      return `${nameOf(run)} gives another result ${when}:\n  ${summaryOf(before)}\n  ${summaryOf(finding)}`;
    });

  const problems = [
    ...differences(
      await replayAll(engines, runs),
      'when it is replayed again, as if state leaked from one run to the next',
    ),
    ...differences(
      await inAnotherProcess<Trial[]>('second-process', { file, runs }, ELSEWHERE),
      'in a second process',
    ),
  ];
  const summary = `${counted(runs.length, 'run')} replayed again, here and in a second process with another time zone and language`;
  return { name: 'determinism', summary, problems };
}
