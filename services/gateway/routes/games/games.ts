import { Injectable } from '@nestjs/common';
import { Catalogue } from '#catalogue';
import { DEFAULT_GAME, type Course, type GameList, type OpenRun } from '#contracts';
import type { Game, Rules } from '#games';
import { Settings } from '#runtime';
import { quote, Refused } from '../../http/refused';
import { listGames } from './game-list';

/** Looks games up for requests. A game, mode or version that the catalogue lacks is refused by name. */
@Injectable()
export class Games {
  constructor(
    private readonly catalogue: Catalogue,
    private readonly settings: Settings,
  ) {}

  list(): GameList {
    const {
      guestAccounts: guests,
      requireSignIn: required,
      receiptKeys,
      publicUrl,
    } = this.settings;
    return listGames(this.catalogue.games, { guests, required }, receiptKeys, publicUrl);
  }

  require(slug = DEFAULT_GAME): Game {
    const game = this.catalogue.find(slug);
    if (game) return game;
    const slugs = this.catalogue.games.map((each) => each.slug).join(', ');
    throw new Refused('not_found', `There is no game ${quote(slug)}; the games are ${slugs}`);
  }

  /** The one course whose boards a query means. A game without modes ignores `mode`. */
  course({ game: slug, mode: asked, rulesVersion }: Partial<Course>): Course {
    const game = this.require(slug);
    requireRules(game, rulesVersion);
    const mode = hasModes(game) ? asked : undefined;
    if (hasModes(game)) this.requireMode(game, mode);
    return { game: game.slug, rulesVersion: rulesVersion ?? game.rulesVersion, mode };
  }

  /** Checks what a ticket is asked for. Boards outlive the versions that may still be played. */
  playable(asked: OpenRun): OpenRun & { game: string } {
    const game = this.require(asked.game);
    const oldest = game.minRulesVersion ?? game.rulesVersion;
    if (asked.rulesVersion !== undefined && asked.rulesVersion < oldest) {
      const reason = `${game.slug} now needs rulesVersion ${oldest} or later; update the game`;
      throw new Refused('client_outdated', reason);
    }
    if (asked.mode !== undefined) this.requireMode(game, asked.mode);
    return { ...this.course(asked), rulesVersion: asked.rulesVersion };
  }

  /** Checks a filter in which any part may be left out. Some game must fit each of the others. */
  filter({ game: slug, mode: asked, rulesVersion }: Partial<Course>): Partial<Course> {
    const games = slug === undefined ? this.catalogue.games : [this.require(slug)];
    const mode = games.some(hasModes) ? asked : undefined;
    const best = (fits: (game: Game) => unknown): Game => games.find(fits) ?? games[0];
    if (mode !== undefined) {
      const owner = games.find((game) => this.catalogue.hasMode(game, mode));
      this.requireMode(owner ?? best(hasModes), mode);
    }
    if (rulesVersion !== undefined) {
      const owner = best((game) => game.rules[rulesVersion]);
      requireRules(owner, rulesVersion);
    }
    return { game: slug, mode, rulesVersion };
  }

  private requireMode(game: Game, mode: string | undefined): void {
    if (mode !== undefined && this.catalogue.hasMode(game, mode)) return;
    const [example] = game.modes ?? [];
    if (example === undefined) {
      throw new Refused('invalid_request', `mode must be left out, since ${game.slug} has none`);
    }
    const fault =
      mode === undefined
        ? `mode is required, since ${game.slug} has modes`
        : `mode ${quote(mode)} is not among the modes of ${game.slug}`;
    throw new Refused(
      'invalid_request',
      `${fault}; /api/games lists them, such as ${quote(example)}`,
    );
  }
}

function hasModes({ modes = [] }: Game): boolean {
  return modes.length > 0;
}

export function requireRules(game: Game, rulesVersion = game.rulesVersion): Rules {
  const rules = game.rules[rulesVersion];
  if (rules) return rules;
  const versions = Object.keys(game.rules).join(', ');
  throw new Refused('invalid_request', `rulesVersion must be one of ${versions} for ${game.slug}`);
}
