import { Injectable } from '@nestjs/common';
import { Catalogue } from '#catalogue';
import { accept, refuse, type Answer, type Opening } from '#contracts';
import { Seeds, Settings } from '#runtime';
import type { OpenedTicket } from './run';

export type Terms = Omit<OpenedTicket, 'seed'>;

/** What a new ticket says, according to its game. */
@Injectable()
export class Tickets {
  constructor(
    private readonly catalogue: Catalogue,
    private readonly settings: Settings,
    private readonly seeds: Seeds,
  ) {}

  termsOf(opening: Opening, now: number): Answer<Terms> {
    const { runId, game: slug, mode, playerId } = opening;
    const game = this.catalogue.find(slug);
    // The gateway knows this game, so it has been upgraded before this replica.
    if (!game) return refuse('unavailable', `run-ticket has not loaded the game ${slug}.`);

    const { rulesVersion = game.rulesVersion } = opening;
    const oldest = game.minRulesVersion ?? game.rulesVersion;
    if (rulesVersion < oldest) {
      const reason = `${slug} takes rulesVersion ${oldest} or later, not ${rulesVersion}; update the game.`;
      return refuse('client_outdated', reason);
    }
    if (rulesVersion > game.rulesVersion || !game.rules[rulesVersion]) {
      const reason = `rulesVersion ${rulesVersion} is unknown; the newest of ${slug} is ${game.rulesVersion}.`;
      return refuse('invalid_request', reason);
    }
    const expiresAt = new Date(now + (this.settings.ticketTtlMs ?? game.ticketTtlMs)).toISOString();
    return accept({ runId, game: slug, rulesVersion, mode, playerId, expiresAt });
  }

  seeded(terms: Terms): OpenedTicket {
    return { ...terms, seed: this.seeds.next() };
  }
}
