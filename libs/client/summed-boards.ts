import type { NewSummedBoard, SummedBoard, SummedBoardList, SummedBoardsQuery } from '#contracts';
import type { AdminRoutes } from './admin-routes';
import { keyHeader, type ActOptions } from './idempotency';
import type { CallOptions } from './retries';

/** What an admin does with summed boards. */
export class SummedBoardsClient {
  constructor(private readonly routes: AdminRoutes) {}

  /** It covers the runs that exist already. */
  create(board: NewSummedBoard, options?: ActOptions): Promise<SummedBoard> {
    return this.routes.act('boards', board, options);
  }

  list(query: SummedBoardsQuery = {}, options?: CallOptions): Promise<SummedBoardList> {
    return this.routes.call('boards', { ...options, query });
  }

  /** Its runs stay. */
  remove(slug: string, options: ActOptions = {}): Promise<SummedBoard> {
    const path = `boards/${encodeURIComponent(slug)}`;
    const headers = keyHeader(options.idempotencyKey);
    return this.routes.call(path, { ...options, headers, method: 'DELETE' });
  }
}
