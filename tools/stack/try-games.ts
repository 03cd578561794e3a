/** Loads the games and starts their engines, as a verifier would, and exits. See check-games.ts. */
import { openEngines } from '#catalogue';
import { readSettings } from '#runtime';

async function tryGames(): Promise<void> {
  const { gameModules, replayTimeLimitMs, verifiers } = readSettings(process.env);
  const engines = await openEngines(gameModules, { timeLimitMs: replayTimeLimitMs });
  // Without verifiers, this machine need not have the games' programs.
  if (verifiers > 0) await engines.start().finally(() => engines.close());
}

tryGames().then(
  () => process.exit(0),
  (error: Error) => process.stderr.write(`\n${error.message}\n`, () => process.exit(1)),
);
