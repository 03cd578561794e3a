import {
  accept,
  refuse,
  zoneFault,
  type Answer,
  type CompetitionTerms,
  type Refusal,
} from '#contracts';
import type { Game } from '#games';
import { faultOf, instantOf } from './schedule';

/** The games that a competition can be for. */
export interface Offer {
  catalogue: {
    games: readonly Game[];
    find(slug: string): Game | undefined;
    hasMode(game: Game, mode: string): boolean;
  };
  liveGames: readonly string[];
}

/** The terms to store for those that were asked for, in which a time may be local and a term null. */
export function checkedTerms(asked: object, offer: Offer): Answer<CompetitionTerms> {
  const given = Object.entries(asked).filter(([, value]) => value !== null);
  const terms = Object.fromEntries(given) as unknown as CompetitionTerms;
  const refusal = refuseGame(terms, offer);
  if (refusal) return refusal;

  const badZone = zoneFault(terms.timeZone);
  if (badZone) return refuse('invalid_request', badZone);
  for (const field of ['opensAt', 'closesAt'] as const) {
    const instant = instantOf(terms[field], terms.timeZone);
    if (!instant) {
      return refuse(
        'invalid_request',
        `${field} is a time that daylight saving skips in ${terms.timeZone}.`,
      );
    }
    terms[field] = instant;
  }
  const fault = faultOf(terms);
  return fault ? refuse('invalid_request', fault) : accept(terms);
}

function refuseGame(
  { game: slug, modes = [], pace }: CompetitionTerms,
  { catalogue, liveGames }: Offer,
): Refusal | undefined {
  const game = catalogue.find(slug);
  if (!game) {
    const slugs = catalogue.games.map((each) => each.slug).join(', ');
    return refuse('not_found', `There is no game ${JSON.stringify(slug)}; the games are ${slugs}.`);
  }
  const unknown = modes.find((mode) => !catalogue.hasMode(game, mode));
  if (unknown !== undefined) {
    return refuse(
      'invalid_request',
      `modes names ${JSON.stringify(unknown)}, which is no mode of ${slug}.`,
    );
  }
  if (game.modes && modes.length === 0)
    return refuse('invalid_request', `modes is required, since ${slug} has modes.`);
  if (pace === 'live' && !liveGames.includes(slug)) {
    return refuse(
      'invalid_request',
      `pace cannot be live, since no run of ${slug} can be: that needs gameTimeMs in its rules, and RECEIPT_KEYS.`,
    );
  }
  return undefined;
}
