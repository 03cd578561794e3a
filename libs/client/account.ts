import type {
  Bests,
  BestsQuery,
  ErasureReceipt,
  Guest,
  GuestToken,
  Me,
  MyRuns,
  MyRunsQuery,
  NewGuest,
  NewToken,
  PlayerExport,
  ProfileChange,
  RecentRun,
} from '#contracts';
import { newIdempotencyKey } from './idempotency';
import type { CallOptions } from './retries';
import type { Call, Transport } from './transport';

/** A token whose answer was lost is told only to a repeat of its request. */
const TOKEN_RETRY_MS = 10_000;

/** 256 random bits, for a claim or a new token. */
export function newSecret(): string {
  return newIdempotencyKey() + newIdempotencyKey();
}

export function claimName(
  transport: Transport,
  guest: NewGuest,
  options?: CallOptions,
): Promise<Guest> {
  return transport.json('/api/players', repeatable(guest, options));
}

function repeatable(body: NewToken, options: CallOptions = {}): Call {
  const { retryForMs = TOKEN_RETRY_MS } = options;
  return { ...options, retryForMs, body: { ...body, secret: body.secret ?? newSecret() } };
}

/** The routes of the player whose token the client carries. */
export class AccountClient<OwnRow = unknown> {
  constructor(private readonly transport: Transport) {}

  get(options?: CallOptions): Promise<Me> {
    return this.call('', options);
  }

  /** All the player's rows then show the new name. A `country` of null clears it. */
  update(change: ProfileChange, options?: CallOptions): Promise<Me> {
    return this.call('', { ...options, method: 'PATCH', body: change });
  }

  /**
   * Ends a guest's token, and so this client's. Go on with `client.as(token)`. The same `secret`
   * gives the same token again: to outlast a crash, make one with `newSecret` and save it first.
   */
  replaceToken({ secret, ...options }: NewToken & CallOptions = {}): Promise<GuestToken> {
    return this.call('/token', repeatable({ secret }, options));
  }

  /** A page of the player's runs, newest first. */
  runs(query: MyRunsQuery = {}, options?: CallOptions): Promise<MyRuns<OwnRow>> {
    return this.call('/runs', { ...options, query });
  }

  async *allRuns(
    query: MyRunsQuery = {},
    options?: CallOptions,
  ): AsyncGenerator<RecentRun & OwnRow, void> {
    let cursor = query.cursor;
    do {
      const page = await this.runs({ ...query, cursor }, options);
      yield* page.runs;
      cursor = page.nextCursor ?? undefined;
    } while (cursor !== undefined);
  }

  /** The player's best run and rank in each mode of a game. */
  bests(query: BestsQuery = {}, options?: CallOptions): Promise<Bests<OwnRow>> {
    return this.call('/bests', { ...options, query });
  }

  /** All that the server holds about the player. */
  export(options?: CallOptions): Promise<PlayerExport> {
    return this.call('/export', options);
  }

  /** Takes the player off every board and forgets who they were. It cannot be undone. */
  erase(options?: CallOptions): Promise<ErasureReceipt> {
    return this.call('', { ...options, method: 'DELETE' });
  }

  private call<T>(path: string, call: Call = {}): Promise<T> {
    return this.transport.json(`/api/me${path}`, { ...call, as: 'player' });
  }
}
