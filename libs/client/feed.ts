import type { FeedEvent, FeedPage, FeedQuery, FeedType } from '#contracts';
import type { AdminRoutes } from './admin-routes';
import type { CallOptions } from './retries';

export type { FeedEvent, FeedType } from '#contracts';

/** Naming `types` narrows the events' type. */
export type FeedAsked<Type extends FeedType> = FeedQuery & { types?: readonly Type[] };

/** Long enough to keep an idle reader quiet, and short enough for any proxy. */
const WAIT_S = 20;

export interface FeedClient {
  /**
   * Every event after `after`, and then each new one as it comes. It goes on from where it was after
   * any outage, and throws `log_restored` if a restore has undone that. With `wait: 0` it ends once it
   * has caught up. Otherwise, leave the loop or abort `signal`.
   */
  <Type extends FeedType>(
    query?: FeedAsked<Type>,
    options?: CallOptions,
  ): AsyncGenerator<FeedEvent<Type>, void>;
  /** The same in pages, for a reader who stores `next` in order to go on after its own restart. */
  pages<Type extends FeedType>(
    query?: FeedAsked<Type>,
    options?: CallOptions,
  ): AsyncGenerator<FeedPage<Type>, void>;
  /** One request. */
  page<Type extends FeedType>(
    query?: FeedAsked<Type>,
    options?: CallOptions,
  ): Promise<FeedPage<Type>>;
}

export function feedOf(routes: AdminRoutes): FeedClient {
  const page: FeedClient['page'] = (query = {}, options) =>
    routes.call('feed', { ...options, query, waitsMs: (query.wait ?? 0) * 1000 });

  const pages: FeedClient['pages'] = async function* (query = {}, options = {}) {
    const { wait = WAIT_S } = query;
    const { signal, retryForMs = Infinity } = options;
    try {
      for (let { after } = query; ;) {
        const read = await page({ ...query, after, wait }, { ...options, retryForMs });
        if (read.events.length > 0) yield read;
        // An empty page may also be a long stretch without an event of these types.
        else if (wait === 0 && read.next === after) return;
        after = read.next;
      }
    } catch (error) {
      if (!signal?.aborted) throw error;
    }
  };

  async function* events<Type extends FeedType>(query?: FeedAsked<Type>, options?: CallOptions) {
    for await (const read of pages(query, options)) yield* read.events;
  }
  return Object.assign(events, { pages, page });
}
