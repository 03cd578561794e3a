import type {
  AdminIdentity,
  AdminReplay,
  AdminRun,
  AdminRunDetail,
  BanAct,
  BanPage,
  BanReceipt,
  BulkAct,
  BulkReceipt,
  CheckList,
  ErasureReceipt,
  EventPage,
  EventQuery,
  FoundPlayers,
  PlayerSearch,
  Stats,
  StatsQuery,
  ExportQuery,
  Grounds,
  HistoryQuery,
  LogQuery,
  Membership,
  ModerationPage,
  ModerationReceipt,
  ModeSummary,
  NewCheck,
  NewMode,
  NewTicket,
  OptionalGrounds,
  Overview,
  PageQuery,
  PublishedEvent,
  Rebuild,
  Replay,
  ResolvedSubjects,
  ReverificationReceipt,
  ReviewQuery,
  ReviewQueue,
  RunPage,
  RunSearch,
  Stopped,
  Ticket,
} from '#contracts';
import type { AdminRoutes } from './admin-routes';
import { CompetitionsClient } from './competitions';
import { DiskClient } from './disk';
import { feedOf } from './feed';
import { keyHeader, type ActOptions } from './idempotency';
import { linesOf } from './lines';
import { NamesClient } from './names';
import type { AccountChoice, PlayerChoice } from './queries';
import type { CallOptions } from './retries';
import { SummedBoardsClient } from './summed-boards';
import type { Call, Transport } from './transport';
import { WebhooksClient } from './webhooks';

type BanGrounds = Grounds & Pick<BanAct, 'dryRun'>;

const runPath = (runId: string): string => `runs/${encodeURIComponent(runId)}`;
const gamePath = (game: string): string => `games/${encodeURIComponent(game)}`;
const modePath = (game: string, mode: string): string =>
  `${gamePath(game)}/modes/${encodeURIComponent(mode)}`;

/** The routes that need an admin's token. */
export class AdminClient {
  private readonly routes: AdminRoutes = { call: this.call.bind(this), act: this.act.bind(this) };
  readonly boards = new SummedBoardsClient(this.routes);
  readonly competitions = new CompetitionsClient(this.routes);
  readonly disk = new DiskClient(this.routes);
  readonly names = new NamesClient(this.routes);
  readonly feed = feedOf(this.routes);
  readonly webhooks = new WebhooksClient(this.routes);

  constructor(private readonly transport: Transport) {}

  /** The token's name and role. */
  me(options?: CallOptions): Promise<AdminIdentity> {
    return this.call('me', options);
  }

  overview(options?: CallOptions): Promise<Overview> {
    return this.call('overview', options);
  }

  /** Players and runs by the day, with retention, rejections, scores and times to a verdict. */
  stats(query: StatsQuery = {}, options?: CallOptions): Promise<Stats> {
    return this.call('stats', { ...options, query });
  }

  /** Also those without a run. */
  players(search: PlayerSearch, options?: CallOptions): Promise<FoundPlayers> {
    return this.call('players', { ...options, query: search });
  }

  runs(search: RunSearch = {}, options?: CallOptions): Promise<RunPage> {
    return this.call('runs', { ...options, query: search });
  }

  /** Every match, in the search's order, fetched a page at a time. */
  async *allRuns(search: RunSearch = {}, options?: CallOptions): AsyncGenerator<AdminRun, void> {
    for (let next = search; ;) {
      const { runs, nextCursor } = await this.runs(next, options);
      yield* runs;
      if (!nextCursor) return;
      next = { ...search, before: undefined, cursor: nextCursor };
    }
  }

  run(runId: string, options?: CallOptions): Promise<AdminRunDetail> {
    return this.call(runPath(runId), options);
  }

  /**
   * Also of a disqualified or banned run. For one that may be pending, failed or rejected, and so have
   * a null score, call `replay<AdminReplay>`.
   */
  replay<Reply extends AdminReplay = Replay>(runId: string, options?: CallOptions): Promise<Reply> {
    return this.call(`${runPath(runId)}/replay`, options);
  }

  events(query: EventQuery = {}, options?: CallOptions): Promise<EventPage> {
    return this.call('events', { ...options, query });
  }

  /** `parts: false` shows a bulk act as one event. */
  moderation(query: HistoryQuery = {}, options?: CallOptions): Promise<ModerationPage> {
    return this.call('moderation', { ...options, query });
  }

  /** Who is banned now, by whom and why. */
  bans(query: PageQuery = {}, options?: CallOptions): Promise<BanPage> {
    return this.call('bans', { ...options, query });
  }

  erasures(query: PageQuery = {}, options?: CallOptions): Promise<ModerationPage> {
    return this.call('erasures', { ...options, query });
  }

  /** The ids of a studio's accounts. A subject that has never played has none. */
  resolve(subjects: readonly string[], options?: CallOptions): Promise<ResolvedSubjects> {
    return this.call('players/resolve', { ...options, body: { subjects } });
  }

  /** Opens a ticket for a player, with `params` that the rules get and the player cannot change. */
  openTicket(asked: NewTicket, options?: ActOptions): Promise<Ticket> {
    return this.act('tickets', asked, options);
  }

  /** Safe to repeat. Other `data` for the same mode is a `conflict`, since scores depend on it. */
  publishMode(
    game: string,
    mode: string,
    body: NewMode = {},
    options?: ActOptions,
  ): Promise<ModeSummary> {
    return this.act(modePath(game, mode), body, { ...options, method: 'PUT' });
  }

  /** It gets no new tickets. Its boards and replays stay. */
  retireMode(game: string, mode: string, options?: ActOptions): Promise<ModeSummary> {
    const headers = keyHeader(options?.idempotencyKey);
    return this.call(modePath(game, mode), { ...options, headers, method: 'DELETE' });
  }

  /** The runs that wait for review: provisional winners, then top runs, then flagged ones. */
  review(query: ReviewQuery = {}, options?: CallOptions): Promise<ReviewQueue> {
    return this.call('review', { ...options, query });
  }

  /** Takes a run off the review queue, until it gains a flag or another score. */
  approve(
    runId: string,
    grounds: OptionalGrounds = {},
    options?: ActOptions,
  ): Promise<ModerationReceipt> {
    return this.act(`${runPath(runId)}/approve`, grounds, options);
  }

  unapprove(
    runId: string,
    grounds: OptionalGrounds = {},
    options?: ActOptions,
  ): Promise<ModerationReceipt> {
    return this.act(`${runPath(runId)}/unapprove`, grounds, options);
  }

  disqualify(runId: string, grounds: Grounds, options?: ActOptions): Promise<ModerationReceipt> {
    return this.act(`${runPath(runId)}/disqualify`, grounds, options);
  }

  reinstate(runId: string, grounds: Grounds, options?: ActOptions): Promise<ModerationReceipt> {
    return this.act(`${runPath(runId)}/reinstate`, grounds, options);
  }

  /** If the engine fails, the run keeps its score and the receipt has the `error`. */
  reverify(
    runId: string,
    grounds: OptionalGrounds = {},
    options?: ActOptions,
  ): Promise<ReverificationReceipt> {
    return this.act(`${runPath(runId)}/reverify`, grounds, options);
  }

  /** Progress shows in the overview. */
  reverifyGame(game: string, grounds: Grounds, options?: ActOptions): Promise<ModerationReceipt> {
    return this.act(`${gamePath(game)}/reverify`, grounds, options);
  }

  stopReverification(
    game: string,
    grounds: OptionalGrounds = {},
    options?: ActOptions,
  ): Promise<Stopped> {
    return this.act(`${gamePath(game)}/reverify/stop`, grounds, options);
  }

  ban(player: PlayerChoice, grounds: BanGrounds, options?: ActOptions): Promise<BanReceipt> {
    return this.actOn(player, 'ban', grounds, options);
  }

  unban(player: PlayerChoice, grounds: BanGrounds, options?: ActOptions): Promise<BanReceipt> {
    return this.actOn(player, 'unban', grounds, options);
  }

  /** Gives an account a neutral name, without a ban. */
  resetName(
    account: AccountChoice,
    grounds: Grounds,
    options?: ActOptions,
  ): Promise<ModerationReceipt> {
    return this.actOn(account, 'reset-name', grounds, options);
  }

  /** For the runs that they submit from now on. Null means none. */
  setTeam(account: AccountChoice, team: string | null, options?: ActOptions): Promise<Membership> {
    return this.act('players/team', { ...account, team }, options);
  }

  /** It cannot be undone. A `runId` chooses that run's player or, if it has no name, that run alone. */
  erase(
    player: PlayerChoice | { runId: string },
    grounds: BanGrounds,
    options?: ActOptions,
  ): Promise<ErasureReceipt> {
    return this.actOn(player, 'erase', grounds, options);
  }

  /** Disqualifies many runs, or bans their players, all or nothing. */
  bulk(act: BulkAct, options?: ActOptions): Promise<BulkReceipt> {
    return this.act('bulk', act, options);
  }

  undoBulk(id: string, grounds: Grounds, options?: ActOptions): Promise<ModerationReceipt> {
    return this.act(`bulk/${encodeURIComponent(id)}/undo`, grounds, options);
  }

  /** Starts to build the boards anew from the log. Progress shows in the overview. */
  rebuild(options?: ActOptions): Promise<Rebuild> {
    return this.act('projections/rebuild', {}, options);
  }

  stopRebuild(options?: ActOptions): Promise<Stopped> {
    return this.act('projections/rebuild/stop', {}, options);
  }

  /** Starts to compare the boards with an SQL sort of the log. `checks` tells how it ends. */
  check(asked: NewCheck = {}, options?: ActOptions): Promise<CheckList> {
    return this.act('checks', asked, options);
  }

  /** The latest check of each leaderboard replica. */
  checks(options?: CallOptions): Promise<CheckList> {
    return this.call('checks', options);
  }

  /** A whole board as CSV text, in pieces to be joined or written out. */
  exportBoard(query: ExportQuery = {}, options?: CallOptions): AsyncGenerator<string, void> {
    return this.download('board.csv', { ...options, query });
  }

  /** The whole log in order, or what follows position `after`. */
  async *exportEvents(
    query: LogQuery = {},
    options?: CallOptions,
  ): AsyncGenerator<PublishedEvent, void> {
    const text = this.download('events.ndjson', { ...options, query });
    for await (const line of linesOf(text)) yield JSON.parse(line) as PublishedEvent;
  }

  private actOn<T>(
    player: string | object,
    act: string,
    grounds: Grounds,
    options?: ActOptions,
  ): Promise<T> {
    const choice = typeof player === 'string' ? { name: player } : player;
    return this.act(`players/${act}`, { ...choice, ...grounds }, options);
  }

  private act<T>(
    path: string,
    body: object,
    options: ActOptions & Pick<Call, 'method'> = {},
  ): Promise<T> {
    return this.call(path, { ...options, headers: keyHeader(options.idempotencyKey), body });
  }

  private call<T>(path: string, call?: Call): Promise<T> {
    return this.transport.json(`/api/admin/${path}`, { ...call, as: 'admin' });
  }

  private download(file: string, call: Call): AsyncGenerator<string, void> {
    return this.transport.text(`/api/admin/export/${file}`, { ...call, as: 'admin' });
  }
}
