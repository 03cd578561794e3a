import {
  rulesetName,
  type AdminReplay,
  type EngineInput,
  type Finding,
  type Ruleset,
} from '#contracts';
import { SettingError } from '#runtime';
import type { Catalogue } from '../catalogue';
import { loadCatalogue } from '../load';
import type { PinnedFiles } from '../pinned-files';
import { BuiltInThread } from './built-in-thread';
import type { Engine, EngineOptions } from './engine';
import { EngineLine } from './engine-line';
import { assertGoldenRuns } from './golden-check';
import { ModuleEngine } from './module-engine';
import { ModuleProcess } from './module-process';
import { ProgramEngine } from './program-engine';
import { ProgramFiles } from './program-files';

/** A line of engines for each ruleset of a catalogue, so that no game waits for another. */
export class Engines {
  readonly rulesets: Ruleset[] = [];
  private readonly lines = new Map<string, EngineLine>();

  constructor(
    readonly catalogue: Catalogue,
    { timeLimitMs, log }: EngineOptions,
  ) {
    for (const { game, file, programs } of catalogue.loaded) {
      // Shared by a game's versions, so that an old one that starts late is as it was too.
      const pinned: PinnedFiles = { bytes: new Map() };
      const programFiles = new ProgramFiles(
        Object.values(programs ?? {}).filter((each) => 'command' in each),
      );
      const options = { timeLimitMs: game.replayTimeLimitMs ?? timeLimitMs, log };
      for (const rulesVersion of Object.keys(game.rules).map(Number)) {
        const ruleset = { game: game.slug, rulesVersion };
        const name = rulesetName(ruleset);
        const source = programs?.[rulesVersion] ?? file;
        const newEngine = (): Engine => {
          if (typeof source === 'object' && 'command' in source)
            return new ProgramEngine(name, source, programFiles, options);
          const worker = source
            ? new ModuleProcess(source, pinned)
            : new BuiltInThread(game.slug, log);
          return new ModuleEngine(game.slug, worker, options);
        };
        this.rulesets.push(ruleset);
        this.lines.set(name, new EngineLine(newEngine));
      }
    }
  }

  /**
   * Starts the engines of the versions that tickets may have, and replays the golden runs. Any other
   * engine starts when it is used.
   */
  async start(): Promise<void> {
    const current = this.rulesets.filter(({ game, rulesVersion }) => {
      const { rulesVersion: newest, minRulesVersion = newest } = this.catalogue.find(game)!;
      return rulesVersion >= minRulesVersion;
    });
    const start = (ruleset: Ruleset): Promise<void> =>
      this.line(ruleset)
        .start()
        .catch((error: Error) => {
          const cause = error.message.split('\n')[0];
          throw new SettingError(`GAME_MODULES: ${rulesetName(ruleset)} cannot start: ${cause}`);
        });
    await Promise.all(current.map(start));

    // This machine need not have the program of a retired version, which then scores nothing.
    const replay = (run: AdminReplay): Promise<Finding | undefined> =>
      this.replay({ ...run, ticketAgeMs: run.durationMs }).catch(() => undefined);
    for (const source of this.catalogue.loaded)
      await assertGoldenRuns(source, this.catalogue, replay);
  }

  line(ruleset: Ruleset): EngineLine {
    const line = this.lines.get(rulesetName(ruleset));
    if (!line) throw new Error(`There is no engine for ${rulesetName(ruleset)}.`);
    return line;
  }

  /** Rejects only if the engine is missing or cannot be started. */
  async replay(input: EngineInput): Promise<Finding> {
    return (await this.line(input).replay(input)).finding;
  }

  async close(): Promise<void> {
    await Promise.all([...this.lines.values()].map((line) => line.close()));
  }
}

/** Replays runs as a verifier does, for tools. Each engine starts when it is first used. */
export async function openEngines(
  entries: readonly string[],
  options: EngineOptions,
): Promise<Engines> {
  return new Engines(await loadCatalogue(entries), options);
}
