import { rulesetName, type EngineInput, type Finding, type Ruleset } from '#contracts';
import { SettingError } from '#runtime';
import type { Catalogue } from '../catalogue';
import { loadCatalogue } from '../load';
import type { EngineOptions } from './engine';
import { EngineLine } from './engine-line';
import { ModuleEngine } from './module-engine';
import { ProgramEngine } from './program-engine';

/** An engine for each ruleset of a catalogue, so that no game waits for another. */
export class Engines {
  readonly rulesets: Ruleset[] = [];
  private readonly lines = new Map<string, EngineLine>();

  constructor(
    readonly catalogue: Catalogue,
    options: EngineOptions,
  ) {
    for (const source of catalogue.loaded) {
      for (const rulesVersion of Object.keys(source.game.rules).map(Number)) {
        const ruleset = { game: source.game.slug, rulesVersion };
        const name = rulesetName(ruleset);
        const program = source.programs?.[rulesVersion];
        const engine = program
          ? new ProgramEngine(name, program, options)
          : new ModuleEngine(source, options);
        this.rulesets.push(ruleset);
        this.lines.set(name, new EngineLine(engine));
      }
    }
  }

  /** Starts the engines of the versions that tickets may have. Any other starts when it is used. */
  async start(): Promise<void> {
    const current = this.rulesets.filter(({ game, rulesVersion }) => {
      const { rulesVersion: newest, minRulesVersion = newest } = this.catalogue.find(game)!;
      return rulesVersion >= minRulesVersion;
    });
    const start = (ruleset: Ruleset): Promise<void> =>
      this.line(ruleset)
        .engine.start()
        .catch((error: Error) => {
          const cause = error.message.split('\n')[0];
          throw new SettingError(`GAME_MODULES: ${rulesetName(ruleset)} cannot start: ${cause}`);
        });
    await Promise.all(current.map(start));
  }

  line(ruleset: Ruleset): EngineLine {
    const line = this.lines.get(rulesetName(ruleset));
    if (!line) throw new Error(`There is no engine for ${rulesetName(ruleset)}.`);
    return line;
  }

  /** Rejects only if the engine is missing or cannot be started. */
  async replay(input: EngineInput): Promise<Finding> {
    const [{ finding }] = await this.line(input).replay([input]);
    return finding;
  }

  async close(): Promise<void> {
    await Promise.all([...this.lines.values()].map(({ engine }) => engine.close()));
  }
}

/** Replays runs as a verifier does, for tools. Each engine starts when it is first used. */
export async function openEngines(
  entries: readonly string[],
  options: EngineOptions,
): Promise<Engines> {
  return new Engines(await loadCatalogue(entries), options);
}
