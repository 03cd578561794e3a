import type {
  AcceptedRun,
  Around,
  Board,
  FinishedRun,
  FirstStep,
  GameList,
  Health,
  PlayerPage,
  Readiness,
  Replay,
  Row,
  Run,
  Step,
  Ticket,
} from '#contracts';
import { AdminClient } from './admin';
import { ReplayboardError } from './error';
import { eventsNamed } from './lines';
import type { NeighboursQuery, ScoresQuery, StreamQuery, Submission } from './queries';
import { TidehookRun } from './tidehook-run';
import { pauseOrThrow, Transport, type CallOptions, type ClientOptions } from './transport';

/** Longer than a rate limit's minute, so that a finish outlasts one. */
const FINISH_RETRY_MS = 120_000;
const FULL_PAGE = 100;

const runPath = (runId: string): string => `/api/runs/${encodeURIComponent(runId)}`;
const gamePath = (game: string): string => `/api/games/${encodeURIComponent(game)}`;

/** `url` is the server's address, such as `http://127.0.0.1:3000` or `location.origin`. */
export function createClient(url: string, options: ClientOptions = {}): Client {
  return new Client(new Transport(url, options));
}

export class Client {
  readonly url: string;
  readonly admin: AdminClient;

  constructor(private readonly transport: Transport) {
    this.url = transport.url;
    this.admin = new AdminClient(transport);
  }

  /** Gets a single-use ticket with the seed to play. */
  openRun(game?: string, options?: CallOptions): Promise<Ticket> {
    return this.transport.json('/api/runs', { ...options, body: { game } });
  }

  /**
   * Submits a run and waits for its verified score. It tries again through rate limits, outages
   * and dropped connections, which is safe: the server stores a repeated submission once.
   */
  finish(runId: string, submission: Submission, options?: CallOptions): Promise<FinishedRun> {
    return this.send(runId, submission, {}, options);
  }

  /** Like `finish`, but returns as soon as the run is stored. Ask `run` for the verdict. */
  submit(runId: string, submission: Submission, options?: CallOptions): Promise<AcceptedRun> {
    return this.send(runId, submission, { prefer: 'respond-async' }, options);
  }

  run(runId: string, options?: CallOptions): Promise<Run> {
    return this.transport.json(runPath(runId), options);
  }

  replay(runId: string, options?: CallOptions): Promise<Replay> {
    return this.transport.json(`${runPath(runId)}/replay`, options);
  }

  /** One page of a board, with its podium. */
  scores(query: ScoresQuery = {}, options?: CallOptions): Promise<Board> {
    return this.transport.json('/api/scores', { ...options, query });
  }

  /** Every row of a board from the top down, fetched a page at a time. */
  async *allScores(query: ScoresQuery = {}, options?: CallOptions): AsyncGenerator<Row, void> {
    let next: ScoresQuery = { ...query, limit: query.limit ?? FULL_PAGE };
    for (;;) {
      const { scores, nextCursor, period } = await this.scores(next, options);
      yield* scores;
      if (nextCursor === null) return;
      // Naming the period keeps a walk that crosses midnight on one board.
      next = { ...next, cursor: nextCursor, period: period ?? undefined };
    }
  }

  /** The part of the per-player board that a player is in the middle of. */
  around(query: NeighboursQuery, options?: CallOptions): Promise<Around> {
    return this.transport.json('/api/scores/around', { ...options, query });
  }

  player(name: string, options?: CallOptions): Promise<PlayerPage> {
    return this.transport.json('/api/players', { ...options, query: { name } });
  }

  /**
   * The top of a board, now and after each change. It reconnects for ever, or for `retryForMs`
   * after each loss. Leave the loop or abort `signal` to end it.
   */
  async *watchScores(
    query: StreamQuery = {},
    options: CallOptions = {},
  ): AsyncGenerator<Board, void> {
    const { signal, retryForMs = Infinity } = options;
    let deadline: number | undefined;
    for (let failures = 0; ; failures++) {
      try {
        const text = this.transport.text('/api/scores/stream', { query, signal });
        for await (const data of eventsNamed('board', text)) {
          [failures, deadline] = [0, undefined];
          yield JSON.parse(data) as Board;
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
  openTidehook(options?: CallOptions): Promise<TidehookRun> {
    return TidehookRun.open(this, options);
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
    });
  }
}
