import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Catalogue, isMode } from '#catalogue';
import {
  DEFAULT_GAME,
  GATEWAY_LIMITS,
  GATEWAY_WAITS,
  MESSAGE_BYTES,
  noSuchMode,
  type Course,
  type GameList,
  type ModeRef,
  type OpenRun,
} from '#contracts';
import type { Game, Rules } from '#games';
import { Batcher, Bus } from '#messaging';
import { Settings } from '#runtime';
import { Deadlines, nullIfUnavailable, within } from '../../http/deadline';
import { orRefuse, quote, Refused } from '../../http/refused';
import { requireSlug } from '../../http/slug';
import { listGames } from './game-list';

/** Looks games up for requests. A game, mode or version that the catalogue lacks is refused by name. */
@Injectable()
export class Games {
  /** The modes that it has found. None is ever deleted, but by a test's reset. */
  readonly published = new LRUCache<string, true>({
    max: GATEWAY_LIMITS.rememberedQueries,
  });
  private readonly lookups = new Batcher(
    (modes: ModeRef[]) =>
      this.bus.request('run-ticket.find-modes', modes, { withinMs: GATEWAY_WAITS.effectMs }),
    { weigh: () => MESSAGE_BYTES.ticket },
  );

  constructor(
    private readonly bus: Bus,
    private readonly catalogue: Catalogue,
    private readonly settings: Settings,
    private readonly deadlines: Deadlines,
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
    if (game.modes && asked === undefined) {
      const fault = `mode is required, since ${game.slug} has modes`;
      throw new Refused('invalid_request', `${fault}; /api/games/${game.slug}/modes lists them`);
    }
    return {
      game: game.slug,
      rulesVersion: rulesVersion ?? game.rulesVersion,
      mode: modeIn([game], asked),
    };
  }

  /** Checks what a ticket is asked for, but for its mode and version, which a repeat may outlive. */
  playable(asked: OpenRun): OpenRun {
    // An entry's game is its round's, so run-ticket is the one to check what was asked.
    if (asked.competition !== undefined)
      return { ...asked, competition: requireSlug(asked.competition) };
    const game = this.require(asked.game);
    // A client whose levels are numbers sends an unset one as 0.
    if (!game.modes && (asked.mode ?? '0') !== '0')
      throw new Refused('invalid_request', `mode must be left out, since ${game.slug} has none`);
    const { rulesVersion, ...rest } = asked;
    return { ...this.course(rest), rulesVersion };
  }

  /** Checks a filter in which any part may be left out. Some game must have its version. */
  filter({ game: slug, mode, rulesVersion }: Partial<Course>): Partial<Course> {
    const games = this.among(slug);
    if (rulesVersion !== undefined)
      requireRules(games.find((game) => game.rules[rulesVersion]) ?? games[0], rulesVersion);
    return { game: slug, mode: modeIn(games, mode), rulesVersion };
  }

  /**
   * For what `course` or `filter` gave, since only run-ticket knows the published modes. It gives
   * nothing to wait for once a mode is known. Boards stay readable while run-ticket is away.
   */
  requireMode({ game: slug, mode }: Partial<Course>): Promise<void> | undefined {
    if (mode === undefined || this.published.get(`${slug} ${mode}`)) return undefined;
    const games = this.among(slug).filter(({ modes }) => modes);
    if (games.length === 0 || games.some((game) => this.catalogue.hasMode(game, mode)))
      return undefined;
    const asked = games.map((game) => this.lookups.add({ game: game.slug, mode }));
    return Promise.all(asked).then(
      (found) => {
        if (!found.some(Boolean)) orRefuse(noSuchMode(games[0].slug, mode));
        this.published.set(`${slug} ${mode}`, true);
      },
      (error: unknown) => void nullIfUnavailable(error),
    );
  }

  /** For a lane: reads unless the mode does not exist, by one deadline for the look-up and the read. */
  ofKnownMode<T>(course: Partial<Course>, read: () => Promise<T>): Promise<T> {
    const lookup = this.requireMode(course);
    return lookup ? within(this.deadlines.start(), lookup.then(read)) : read();
  }

  private among(slug: string | undefined): readonly Game[] {
    return slug === undefined ? this.catalogue.games : [this.require(slug)];
  }
}

/** One that no game could have is refused here, and never reaches Postgres. */
function modeIn(games: readonly Game[], mode: string | undefined): string | undefined {
  const game = games.find(({ modes }) => modes);
  if (game && mode !== undefined && !isMode(mode)) orRefuse(noSuchMode(game.slug, mode));
  return game && mode;
}

export function requireRules(game: Game, rulesVersion = game.rulesVersion): Rules {
  const rules = game.rules[rulesVersion];
  if (rules) return rules;
  const versions = Object.keys(game.rules).join(', ');
  throw new Refused('invalid_request', `rulesVersion must be one of ${versions} for ${game.slug}`);
}
