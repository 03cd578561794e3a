import type {
  AdminRun,
  AdminRunDetail,
  EventPage,
  LoggedEvent,
  ModerationPage,
  ModerationReceipt,
  Overview,
  Rebuild,
  Replay,
  RunPage,
  RunSearch,
} from '#contracts';
import { linesOf } from './lines';
import type { ExportQuery, Grounds } from './queries';
import type { CallOptions, Transport } from './transport';

const runPath = (runId: string): string => `runs/${encodeURIComponent(runId)}`;

/** The routes that need the admin token. */
export class AdminClient {
  constructor(private readonly transport: Transport) {}

  overview(options?: CallOptions): Promise<Overview> {
    return this.get('overview', {}, options);
  }

  runs(search: RunSearch = {}, options?: CallOptions): Promise<RunPage> {
    return this.get('runs', search, options);
  }

  /** Every match, newest first, fetched a page at a time. */
  async *allRuns(search: RunSearch = {}, options?: CallOptions): AsyncGenerator<AdminRun, void> {
    let before = search.before;
    do {
      const page = await this.runs({ ...search, before }, options);
      yield* page.runs;
      before = page.nextBefore ?? undefined;
    } while (before !== undefined);
  }

  run(runId: string, options?: CallOptions): Promise<AdminRunDetail> {
    return this.get(runPath(runId), {}, options);
  }

  /** Also of a disqualified or banned run. */
  replay(runId: string, options?: CallOptions): Promise<Replay> {
    return this.get(`${runPath(runId)}/replay`, {}, options);
  }

  events(
    query: { after?: number; limit?: number } = {},
    options?: CallOptions,
  ): Promise<EventPage> {
    return this.get('events', query, options);
  }

  moderation(
    query: { before?: number; limit?: number } = {},
    options?: CallOptions,
  ): Promise<ModerationPage> {
    return this.get('moderation', query, options);
  }

  disqualify(runId: string, grounds: Grounds, options?: CallOptions): Promise<ModerationReceipt> {
    return this.post(`${runPath(runId)}/disqualify`, grounds, options);
  }

  reinstate(runId: string, grounds: Grounds, options?: CallOptions): Promise<ModerationReceipt> {
    return this.post(`${runPath(runId)}/reinstate`, grounds, options);
  }

  reverify(
    runId: string,
    grounds: Partial<Grounds> = {},
    options?: CallOptions,
  ): Promise<ModerationReceipt> {
    return this.post(`${runPath(runId)}/reverify`, grounds, options);
  }

  /** Progress shows in the overview. */
  reverifyGame(game: string, grounds: Grounds, options?: CallOptions): Promise<ModerationReceipt> {
    return this.post(`games/${encodeURIComponent(game)}/reverify`, grounds, options);
  }

  ban(name: string, grounds: Grounds, options?: CallOptions): Promise<ModerationReceipt> {
    return this.post('players/ban', { name, ...grounds }, options);
  }

  unban(name: string, grounds: Grounds, options?: CallOptions): Promise<ModerationReceipt> {
    return this.post('players/unban', { name, ...grounds }, options);
  }

  /** Starts to build the boards anew from the log. Progress shows in the overview. */
  rebuild(options?: CallOptions): Promise<Rebuild> {
    return this.post('projections/rebuild', {}, options);
  }

  /** A whole board as CSV text, in pieces to be joined or written out. */
  exportBoard(query: ExportQuery = {}, options?: CallOptions): AsyncGenerator<string, void> {
    return this.transport.text('/api/admin/export/board.csv', { ...options, query });
  }

  /** The whole log in order, or what follows position `after`. */
  async *exportEvents(
    query: { after?: number } = {},
    options?: CallOptions,
  ): AsyncGenerator<LoggedEvent, void> {
    const text = this.transport.text('/api/admin/export/events.ndjson', { ...options, query });
    for await (const line of linesOf(text)) yield JSON.parse(line) as LoggedEvent;
  }

  private get<T>(path: string, query: object, options?: CallOptions): Promise<T> {
    return this.transport.json(`/api/admin/${path}`, { ...options, query });
  }

  private post<T>(path: string, body: object, options?: CallOptions): Promise<T> {
    return this.transport.json(`/api/admin/${path}`, { ...options, body });
  }
}
