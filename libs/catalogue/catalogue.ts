import { GAME_LIMITS } from '#contracts';
import type { Game, Rules } from '#games';
import type { Program } from './program';

export interface LoadedGame {
  game: Game;
  /** The module or manifest that it came from. A built-in game has none. */
  file?: string;
  /** By rules version. Only a manifest's game has them. */
  programs?: Readonly<Record<number, Program>>;
}

export const MODE_RULE = `1 to ${GAME_LIMITS.modeLength} printable characters, with no space at either end`;

export function isMode(mode: string): boolean {
  const isPrintable = mode === mode.trim() && !/[\p{Cc}\p{Cs}]/u.test(mode);
  return isPrintable && mode.length >= 1 && mode.length <= GAME_LIMITS.modeLength;
}

/** The games that this process knows: the built-in ones, then those of `GAME_MODULES`. */
export class Catalogue {
  readonly games: readonly Game[];
  private readonly bySlug: Map<string, Game>;
  private readonly modeSets = new WeakMap<readonly string[], Set<string>>();

  constructor(readonly loaded: readonly LoadedGame[]) {
    this.games = loaded.map(({ game }) => game);
    this.bySlug = new Map(this.games.map((game) => [game.slug, game]));
  }

  find(slug: string): Game | undefined {
    return this.bySlug.get(slug);
  }

  rules(slug: string, rulesVersion: number): Rules | undefined {
    return this.find(slug)?.rules[rulesVersion];
  }

  /** Among those that a game ships with. Takes a game or its slug. */
  hasMode(game: Game | string, mode: string): boolean {
    return this.includes((typeof game === 'string' ? this.find(game) : game)?.modes, mode);
  }

  /** Of a mode that always has the same one. */
  seedOf(slug: string, rulesVersion: number, mode?: string): number | undefined {
    const { seeds = {} } = this.rules(slug, rulesVersion) ?? {};
    return mode !== undefined && Object.hasOwn(seeds, mode) ? seeds[mode] : undefined;
  }

  /** The oldest rules version whose boards this mode still shares, through `unchangedModes`. */
  boardVersion(slug: string, rulesVersion: number, mode?: string | null): number {
    const rules = this.find(slug)?.rules;
    if (!mode || !rules || !this.includes(rules[rulesVersion]?.unchangedModes, mode)) {
      return rulesVersion;
    }
    const earlier = Object.keys(rules)
      .map(Number)
      .filter((version) => version < rulesVersion);
    return this.boardVersion(slug, Math.max(...earlier), mode);
  }

  /** A list may hold 10,000 modes, and is searched for every ticket and read. */
  private includes(modes: readonly string[] | undefined, mode: string): boolean {
    if (!modes) return false;
    if (!this.modeSets.has(modes)) this.modeSets.set(modes, new Set(modes));
    return this.modeSets.get(modes)!.has(mode);
  }
}
