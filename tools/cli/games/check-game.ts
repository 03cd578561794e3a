import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import type { Engines } from '#catalogue';
import type { AdminReplay } from '#contracts';
import { goldenFileOf } from '../../../libs/catalogue/golden-runs';
import { Failure } from '../failure';
import { counted, printableLines } from '../output';
import { outputOf } from '../session';
import { checkDeterminism } from './checks/determinism';
import { checkGoldenRuns, readGoldenRuns, recordGoldenRuns } from './checks/golden-runs';
import { checkOutcomes } from './checks/outcomes';
import { checkParse } from './checks/parse';
import { playBots } from './checks/bots';
import { replayAll, type Check } from './checks/check';
import { checkTimelines } from './checks/timeline';
import { checkWorstCase } from './checks/worst-case';
import { withEngines } from './entries';

interface CheckOptions {
  golden?: string;
  record?: boolean;
}

/** The first few show a fault's kind; the rest are usually the same fault. */
const SHOWN_PROBLEMS = 3;

export function addCheckGameCommand(program: Command): void {
  program
    .command('check-game')
    .description('tell what in a game would break in production')
    .argument('<entry>', "the game's module, package or manifest")
    .argument('[replays...]', 'saved replays, to be checked like golden runs')
    .option('--golden <file>', 'the golden runs (default: game.golden.json beside game.mjs)')
    .option('--record', "if all is well, add the bots' runs and those replays to the golden runs")
    .action((entry: string, replays: string[], _options, command: Command) =>
      withEngines([entry], (engines) => checkGame(engines, entry, replays, command)),
    );
}

async function checkGame(
  engines: Engines,
  entry: string,
  replays: string[],
  command: Command,
): Promise<void> {
  const out = outputOf(command);
  const options = command.opts<CheckOptions>();
  const { game, file, programs } = engines.catalogue.loaded.at(-1)!;
  const goldenFile = options.golden ?? goldenFileOf(file!);
  const isOptional = options.record || !options.golden;
  const files = isOptional && !existsSync(goldenFile) ? replays : [goldenFile, ...replays];
  const golden = await readGoldenRuns(files, game, engines.catalogue);

  // It needs the server's code, which would double the time that every command takes to start.
  const { checkPortability } = await import('./checks/portability.js');
  const bots = playBots(game, golden.runs);
  const samples: AdminReplay[] = [...golden.runs, ...bots.runs];
  const parse = checkParse(game, samples);
  const played = await replayAll(engines, samples);
  const all = [...played, ...(await replayAll(engines, parse.accepted))];
  const checks: Check[] = [
    parse.check,
    bots.check,
    checkOutcomes(all),
    await checkDeterminism(engines, file!, all),
    await checkPortability(engines.catalogue, all),
    await checkWorstCase(engines, game, all),
    checkGoldenRuns(played.slice(0, golden.runs.length), golden.refused),
  ];
  const current = all.filter(({ run }) => run.rulesVersion === game.rulesVersion);
  if (programs && game.rules[game.rulesVersion].gameTimeMs) checks.push(checkTimelines(current));

  const failed = checks.filter(({ problems }) => problems.length > 0);
  const ok = failed.length === 0;
  out.result({ ok, game: game.slug, checks }, () => checks.map(describe).join('\n'));
  if (!ok) throw new Failure('mismatch', `${entry} fails ${counted(failed.length, 'check')}`);
  if (samples.length === 0) {
    out.note(
      'No real run was tried, since no bot could play and there are no golden runs. Give a saved replay.',
    );
  } else if (options.record) {
    out.note(
      `${goldenFile} now holds ${counted(await recordGoldenRuns(goldenFile, played), 'run')}.`,
    );
  }
}

function describe({ name, summary, problems, warnings = [] }: Check): string {
  const more = problems.length - SHOWN_PROBLEMS;
  const shown = [...problems.slice(0, SHOWN_PROBLEMS), ...(more > 0 ? [`…and ${more} more.`] : [])];
  const details = [...shown, ...warnings]
    .map((problem) => `\n${problem}`.replaceAll('\n', '\n        '))
    .join('');
  const verdict = problems.length > 0 ? 'FAIL' : warnings.length > 0 ? 'warn' : 'ok  ';
  return printableLines(`${verdict}  ${name}: ${summary}${details}`);
}
