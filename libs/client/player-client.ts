import type {
  AcceptedRun,
  Board,
  Checkpoint,
  CheckpointReceipt,
  FinishedRun,
  GameList,
  Guest,
  Mode,
  NewGuest,
  OpenRun,
  Replay,
  Run,
  RunResult,
  ScoresQuery,
  SumPage,
  Ticket,
} from '#contracts';
import { AccountClient, claimName } from './account';
import { keyHeader, type ActOptions } from './idempotency';
import { LiveRun } from './live-run';
import type { Submission } from './queries';
import type { CallOptions } from './retries';
import { Transport, type ClientOptions } from './transport';

/** Longer than a rate limit's minute, so that a finish outlasts one. */
const FINISH_RETRY_MS = 120_000;
/** An entry whose answer was lost has spent an attempt, and only a retry gets its ticket. */
const ENTRY_RETRY_MS = 10_000;
const runPath = (runId: string): string => `/api/runs/${encodeURIComponent(runId)}`;

type Finished<Whole, Minimal> = Minimal extends true ? Omit<Whole, 'scores' | 'podium'> : Whole;

/** Like `createClient`, with only the calls that a game's page makes, for a smaller bundle. */
export function createPlayerClient<OwnRow = unknown, OwnResult = RunResult>(
  url: string,
  options: ClientOptions = {},
): PlayerClient<OwnRow, OwnResult> {
  return new PlayerClient(new Transport(url, options));
}

export class PlayerClient<OwnRow = unknown, OwnResult = RunResult> {
  readonly url: string;
  readonly me: AccountClient<OwnRow>;

  constructor(protected readonly transport: Transport) {
    this.url = transport.url;
    this.me = new AccountClient(transport);
  }

  /** A client like this one that plays as an account or, without a token, anonymously. */
  as(playerToken: string | undefined): this {
    const Same = this.constructor as new (transport: Transport) => this;
    return new Same(new Transport(this.url, { ...this.transport.options, playerToken }));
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
   * With `minimal`, the answer has no `scores` and `podium`, which are most of its size.
   */
  finish<Minimal extends boolean = false>(
    runId: string,
    submission: Submission,
    options?: CallOptions & { minimal?: Minimal },
  ): Promise<Finished<FinishedRun<OwnRow, OwnResult>, Minimal>> {
    const headers: Record<string, string> = options?.minimal ? { prefer: 'return=minimal' } : {};
    return this.send(runId, submission, headers, options);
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
  scores(query: ScoresQuery & { board: string }, options?: CallOptions): Promise<SumPage>;
  scores(query?: ScoresQuery, options?: CallOptions): Promise<Board<OwnRow>>;
  scores(query: ScoresQuery = {}, options?: CallOptions): Promise<Board<OwnRow> | SumPage> {
    return this.transport.json('/api/scores', { ...options, query });
  }

  games(options?: CallOptions): Promise<GameList> {
    return this.transport.json('/api/games', options);
  }

  /** A mode with the `data` that it was published with, which never changes. */
  mode<Data = unknown>(game: string, mode: string, options?: CallOptions): Promise<Mode<Data>> {
    const path = `/api/games/${encodeURIComponent(game)}/modes/${encodeURIComponent(mode)}`;
    return this.transport.json(path, options);
  }

  protected send<T>(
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
