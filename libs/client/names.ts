import type {
  Grounds,
  HiddenNames,
  HiddenNamesQuery,
  ModerationReceipt,
  NameFilterState,
  WordsAct,
} from '#contracts';
import type { AdminRoutes } from './admin-routes';
import type { ActOptions } from './idempotency';
import type { PlayerChoice } from './queries';
import type { CallOptions } from './retries';

const chosen = (player: PlayerChoice): object =>
  typeof player === 'string' ? { name: player } : player;

/** The name filter. */
export class NamesClient {
  constructor(private readonly routes: AdminRoutes) {}

  /** The players whom the public sees under a neutral name. */
  hidden(query: HiddenNamesQuery = {}, options?: CallOptions): Promise<HiddenNames> {
    return this.routes.call('names/hidden', { ...options, query });
  }

  /** Shows the name that the player has now. */
  allow(player: PlayerChoice, grounds: Grounds, options?: ActOptions): Promise<ModerationReceipt> {
    return this.routes.act('names/allow', { ...chosen(player), ...grounds }, options);
  }

  disallow(
    player: PlayerChoice,
    grounds: Grounds,
    options?: ActOptions,
  ): Promise<ModerationReceipt> {
    return this.routes.act('names/disallow', { ...chosen(player), ...grounds }, options);
  }

  words(options?: CallOptions): Promise<NameFilterState> {
    return this.routes.call('names/words', options);
  }

  /** Moves words to the allowed or the refused list, or to `neither`. */
  listWords(act: WordsAct, options?: ActOptions): Promise<ModerationReceipt> {
    return this.routes.act('names/words', act, options);
  }
}
