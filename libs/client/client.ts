import type {
  AcceptedRun,
  Around,
  Board,
  Checkpoint,
  Competition,
  CompetitionList,
  FinishedRun,
  FirstStep,
  GameList,
  Guest,
  Health,
  NeighboursQuery,
  NewGuest,
  OpenRun,
  PlayerPage,
  PlayerQuery,
  PodiumPage,
  PodiumsQuery,
  Readiness,
  CheckpointReceipt,
  Replay,
  RoundQuery,
  Row,
  Run,
  RunResult,
  ScoresQuery,
  SnapshotQuery,
  Step,
  StreamQuery,
  Ticket,
} from '#contracts';
import { AccountClient, claimName } from './account';
import { AdminClient } from './admin';
import { allPages, pageCall, type CompetitionListing } from './competitions';
import { ReplayboardError } from './error';
import { keyHeader, type ActOptions } from './idempotency';
import { eventsNamed } from './lines';
import { LiveRun } from './live-run';
import type { Submission } from './queries';
import { pauseOrThrow, type CallOptions } from './retries';
import { readSnapshot, type Snapshot } from './snapshot';
import { TidehookRun } from './tidehook-run';
import { Transport, type ClientOptions } from './transport';

/** Longer than a rate limit's minute, so that a finish outlasts one. */
const FINISH_RETRY_MS = 120_000;
/** An entry whose answer was lost has spent an attempt, and only a retry gets its ticket. */
const ENTRY_RETRY_MS = 10_000;
const FULL_PAGE = 100;
/** The server sends a heartbeat after 15 quiet seconds, so this is two missed ones and some slack. */
const STREAM_SILENCE_MS = 40_000;

export interface WatchOptions extends CallOptions {
  /** How long the stream may send nothing, not even a heartbeat, before it is opened anew. */
  silentForMs?: number;
}

const runPath = (runId: string): string => `/api/runs/${encodeURIComponent(runId)}`;
const gamePath = (game: string): string => `/api/games/${encodeURIComponent(game)}`;

/**
 * `url` is the server's address, such as `http://127.0.0.1:3000` or `location.origin`. The two types
 * are your game's own fields in a board's row and in a run's result.
 */
export function createClient<OwnRow = unknown, OwnResult = RunResult>(
  url: string,
  options: ClientOptions = {},
): Client<OwnRow, OwnResult> {
  return new Client(new Transport(url, options));
}

export class Client<OwnRow = unknown, OwnResult = RunResult> {
  readonly url: string;
  readonly admin: AdminClient;
  readonly me: AccountClient<OwnRow>;

  constructor(private readonly transport: Transport) {
    this.url = transport.url;
    this.admin = new AdminClient(transport);
    this.me = new AccountClient(transport);
  }

  /** A client like this one that plays as an account or, without a token, anonymously. */
  as(playerToken: string | undefined): Client<OwnRow, OwnResult> {
    return createClient(this.url, { ...this.transport.options, playerToken });
  }

  /**
   * Claims a name. Keep the token, and pass it to `as`. The same `secret` gives the same account again:
   * to outlast a crash, make one with `newSecret` and save it first.
   */
  createGuest(guest: NewGuest, options?: CallOptions): Promise<Guest> {
    return claimName(this.transport, guest, options);
  }

  /**
   * Gets a single-use ticket with the seed to play. With a player's token, it is that player's.
   * With a `competition` it is an entry, which spends one attempt however often it must be sent.
   */
  openRun(game?: string | OpenRun, options: ActOptions = {}): Promise<Ticket> {
    const body: OpenRun = typeof game === 'string' ? { game } : { ...game };
    const { idempotencyKey, retryForMs = body.competition ? ENTRY_RETRY_MS : 0 } = options;
    const headers = body.competition || idempotencyKey ? keyHeader(idempotencyKey) : {};
    return this.transport.json('/api/runs', {
      ...options,
      retryForMs,
      headers,
      body,
      as: 'player',
    });
  }

  /** Has the server sign the time at which a log had got this far. `live` calls it for you. */
  checkpoint(
    runId: string,
    checkpoint: Checkpoint,
    options?: CallOptions,
  ): Promise<CheckpointReceipt> {
    return this.transport.json(`${runPath(runId)}/checkpoint`, {
      ...options,
      body: checkpoint,
      as: 'player',
    });
  }

  /**
   * Sends checkpoints until it is stopped. Call it as the game's clock starts. `completedLog` gives
   * the canonical log so far, without an entry that may still grow.
   */
  live(runId: string, completedLog: () => string): LiveRun {
    return new LiveRun(
      (checkpoint, signal) => this.checkpoint(runId, checkpoint, { signal }),
      completedLog,
    );
  }

  /**
   * Submits a run and waits for its verified score. It tries again through rate limits, outages
   * and dropped connections, which is safe: the server stores a repeated submission once.
   */
  finish(
    runId: string,
    submission: Submission,
    options?: CallOptions,
  ): Promise<FinishedRun<OwnRow, OwnResult>> {
    return this.send(runId, submission, {}, options);
  }

  /** Like `finish`, but returns as soon as the run is stored. Ask `run` for the verdict. */
  submit(runId: string, submission: Submission, options?: CallOptions): Promise<AcceptedRun> {
    return this.send(runId, submission, { prefer: 'respond-async' }, options);
  }

  run(runId: string, options?: CallOptions): Promise<Run<OwnResult>> {
    return this.transport.json(runPath(runId), { ...options, as: 'player' });
  }

  /** An entry's replay is its player's alone until the round closes. */
  replay(runId: string, options?: CallOptions): Promise<Replay> {
    return this.transport.json(`${runPath(runId)}/replay`, { ...options, as: 'player' });
  }

  /** One page of a board, with its podium. */
  scores(query: ScoresQuery = {}, options?: CallOptions): Promise<Board<OwnRow>> {
    return this.transport.json('/api/scores', { ...options, query });
  }

  /** Every row of a board from the top down, as of one moment. A search is fetched a page at a time. */
  async *allScores(
    query: ScoresQuery = {},
    options?: CallOptions,
  ): AsyncGenerator<Row & OwnRow, void> {
    if (!query.q && !query.cursor)
      return yield* (await this.snapshot({ ...query, keys: false }, options)).rows;
    for (let next: ScoresQuery = { limit: FULL_PAGE, ...query }; ;) {
      const { scores, nextCursor } = await this.scores(next, options);
      yield* scores;
      if (nextCursor === null) return;
      next = { ...next, cursor: nextCursor };
    }
  }

  /** A whole board as of one position of the feed. Its rows arrive as you read them, so do not dawdle. */
  async snapshot(query: SnapshotQuery = {}, options?: CallOptions): Promise<Snapshot<OwnRow>> {
    const call = { ...options, query, silentForMs: STREAM_SILENCE_MS };
    return readSnapshot(this.transport.text('/api/scores/snapshot', call));
  }

  /** The part of the per-player board that a player is in the middle of. */
  around(query: NeighboursQuery, options?: CallOptions): Promise<Around<OwnRow>> {
    return this.transport.json('/api/scores/around', { ...options, query });
  }

  /** One page of the periods' podiums, newest first. By default those of days. */
  podiums(query: PodiumsQuery = {}, options?: CallOptions): Promise<PodiumPage<OwnRow>> {
    return this.transport.json('/api/podiums', { ...options, query });
  }

  /** A player's ranks and recent runs. Plain text is an anonymous player's name. */
  player(player: string | PlayerQuery, options?: CallOptions): Promise<PlayerPage<OwnRow>> {
    const query = typeof player === 'string' ? { name: player } : player;
    return this.transport.json('/api/players', { ...options, query });
  }

  /**
   * The top of a board, now and after each change. It reconnects for ever, or for `retryForMs`
   * after each loss. Leave the loop or abort `signal` to end it.
   */
  async *watchScores(
    query: StreamQuery = {},
    options: WatchOptions = {},
  ): AsyncGenerator<Board<OwnRow>, void> {
    const { signal, retryForMs = Infinity, silentForMs = STREAM_SILENCE_MS } = options;
    let deadline: number | undefined;
    for (let failures = 0; ; failures++) {
      try {
        const text = this.transport.text('/api/scores/stream', { query, signal, silentForMs });
        for await (const data of eventsNamed('board', text)) {
          [failures, deadline] = [0, undefined];
          yield JSON.parse(data) as Board<OwnRow>;
        }
        throw new ReplayboardError('unreachable', `${this.url} ended the stream`, {
          retryable: true,
        });
      } catch (error) {
        if (signal?.aborted) return;
        deadline ??= performance.now() + retryForMs;
        await pauseOrThrow(error, failures, deadline, options);
      }
    }
  }

  /** One page, open ones first. Each has its open round, or else its next or its last. */
  competitions(asked?: CompetitionListing): Promise<CompetitionList> {
    return this.transport.json('/api/competitions', { ...pageCall(asked), as: 'player' });
  }

  /** Every one, fetched a page at a time. */
  allCompetitions(asked?: CompetitionListing): AsyncGenerator<Competition, void> {
    return allPages((page) => this.competitions(page), asked);
  }

  competition(slug: string, query: RoundQuery = {}, options?: CallOptions): Promise<Competition> {
    const path = `/api/competitions/${encodeURIComponent(slug)}`;
    return this.transport.json(path, { ...options, query, as: 'player' });
  }

  games(options?: CallOptions): Promise<GameList> {
    return this.transport.json('/api/games', options);
  }

  /** The opening position of a game that can be played step by step. */
  init<Observation = object, Action = object>(
    game: string,
    query: { seed?: number; rulesVersion?: number } = {},
    options?: CallOptions,
  ): Promise<FirstStep<Observation, Action>> {
    return this.transport.json(`${gamePath(game)}/init`, { ...options, query });
  }

  /** One step. An action that the rules refuse gives `ok: false`, and does not throw. */
  act<Observation = object, Action = object>(
    game: string,
    body: { action: Action } & ({ stateToken: string } | { state: object }),
    options?: CallOptions,
  ): Promise<Step<Observation, Action>> {
    return this.transport.json(`${gamePath(game)}/action`, { ...options, body });
  }

  /** Opens a Tidehook ticket, to be played a step at a time on the server and then finished. */
  async openTidehook(options?: CallOptions): Promise<TidehookRun> {
    const ticket = await this.openRun('tidehook', options);
    const { runId, game, seed, rulesVersion } = ticket;
    return new TidehookRun(
      {
        act: (body, each) => this.act(game, body, each),
        finish: (submission, each) => this.send(runId, submission, {}, each),
      },
      ticket,
      await this.init(game, { seed, rulesVersion }, options),
    );
  }

  health(options?: CallOptions): Promise<Health> {
    return this.transport.json('/api/health', options);
  }

  /** A server that is not ready gives `ok: false`, and does not throw. */
  ready(options?: CallOptions): Promise<Readiness> {
    return this.transport.json('/api/ready', { ...options, alsoAccept: 503 });
  }

  private send<T>(
    runId: string,
    body: Submission,
    headers: Record<string, string>,
    options?: CallOptions,
  ): Promise<T> {
    const retryForMs = options?.retryForMs ?? FINISH_RETRY_MS;
    return this.transport.json(`${runPath(runId)}/finish`, {
      ...options,
      retryForMs,
      headers,
      body,
      as: 'player',
    });
  }
}
