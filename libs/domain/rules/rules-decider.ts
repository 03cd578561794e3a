import { accept, refuse, type RulesRecorded } from '#contracts';
import type { Game } from '#games';
import type { Decider } from '../decider';

export const rulesStream = (game: string): string => `rules:${game}`;

export type RecordedRules = Omit<RulesRecorded['data'], 'v'>;

/** Why this game may not be served, if it would reverse or drop the boards of a version that has been. */
export function breachOfRecord(game: Game, recorded: RecordedRules[]): string | undefined {
  const { slug, lowerIsBetter = false } = game;
  const own = recorded.filter((each) => each.game === slug);
  // One that is newer than the game's own is of a release that is being rolled out, or back.
  const lost = own.find(({ rulesVersion: n }) => n < game.rulesVersion && !game.rules[n]);
  if (lost)
    return (
      `GAME_MODULES: ${slug} lacks version ${lost.rulesVersion} of its rules, on which its runs and boards depend. ` +
      'Put it back; minRulesVersion keeps new tickets from it. While you develop, a new DATA_DIR will do.'
    );
  const other = own.find((each) => each.lowerIsBetter !== lowerIsBetter);
  if (!other) return undefined;
  return (
    `GAME_MODULES: version ${other.rulesVersion} of ${slug} ranks the ${lowerIsBetter ? 'highest' : 'lowest'} ` +
    `score first, so lowerIsBetter must stay ${!lowerIsBetter}. Give a game with the other order a slug of its own.`
  );
}

/** The command is a game as this start has loaded it. */
export const rulesDecider: Decider<RecordedRules[], Game> = {
  initial: () => [],

  evolve: (recorded, event) =>
    event.type === 'RulesRecorded' ? [...recorded, event.data] : recorded,

  decide(recorded, game) {
    const change = breachOfRecord(game, recorded);
    if (change) return refuse('invalid_request', change);
    const { slug, rules, lowerIsBetter = false } = game;
    const unrecorded = Object.keys(rules)
      .map(Number)
      .filter((version) => !recorded.some(({ rulesVersion }) => rulesVersion === version));
    return accept(
      unrecorded.map((rulesVersion) => ({
        stream: rulesStream(slug),
        type: 'RulesRecorded',
        data: { v: 1, game: slug, rulesVersion, lowerIsBetter },
      })),
    );
  },
};
