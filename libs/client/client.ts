import type {
  Around,
  Board,
  Competition,
  CompetitionList,
  CountedRuns,
  CountedRunsQuery,
  FirstStep,
  Health,
  ModeList,
  ModeQuery,
  NeighboursQuery,
  PlayerPage,
  PlayerQuery,
  PodiumPage,
  PodiumsQuery,
  Readiness,
  RoundQuery,
  Row,
  RunResult,
  ScoresQuery,
  SnapshotQuery,
  Step,
  StreamQuery,
  SummedBoardList,
  SummedBoardsQuery,
  SumPage,
  SumRow,
  SumsAround,
} from '#contracts';
import { AdminClient } from './admin';
import { allPages, pageCall, type CompetitionListing } from './competitions';
import { ReplayboardError } from './error';
import { eventsNamed } from './lines';
import { PlayerClient } from './player-client';
import { pauseOrThrow, type CallOptions } from './retries';
import { readSnapshot, type Snapshot } from './snapshot';
import { TidehookRun } from './tidehook-run';
import { Transport, type ClientOptions } from './transport';

const FULL_PAGE = 100;
/** The server sends a heartbeat after 15 quiet seconds, so this is two missed ones and some slack. */
const STREAM_SILENCE_MS = 40_000;

export interface WatchOptions extends CallOptions {
  /** How long the stream may send nothing, not even a heartbeat, before it is opened anew. */
  silentForMs?: number;
}

/** A query for a summed board, whose rows are players or teams and not runs. */
type Summed<Query> = Query & { board: string };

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

export class Client<OwnRow = unknown, OwnResult = RunResult> extends PlayerClient<
  OwnRow,
  OwnResult
> {
  readonly admin = new AdminClient(this.transport);

  /** Every row of a board from the top down, as of one moment. A search is fetched a page at a time. */
  allScores(query: Summed<ScoresQuery>, options?: CallOptions): AsyncGenerator<SumRow, void>;
  allScores(query?: ScoresQuery, options?: CallOptions): AsyncGenerator<Row & OwnRow, void>;
  async *allScores(query: ScoresQuery = {}, options?: CallOptions): AsyncGenerator<object, void> {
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
  around(query: Summed<NeighboursQuery>, options?: CallOptions): Promise<SumsAround>;
  around(query: NeighboursQuery, options?: CallOptions): Promise<Around<OwnRow>>;
  around(query: NeighboursQuery, options?: CallOptions): Promise<object> {
    return this.transport.json('/api/scores/around', { ...options, query });
  }

  /** The summed boards. Read one by giving its slug as `board`. */
  boards(query: SummedBoardsQuery = {}, options?: CallOptions): Promise<SummedBoardList> {
    return this.transport.json('/api/boards', { ...options, query });
  }

  /** One page of the runs that make up a player's sum, newest first. */
  countedRuns(query: CountedRunsQuery, options?: CallOptions): Promise<CountedRuns<OwnRow>> {
    return this.transport.json('/api/scores/runs', { ...options, query });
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
  watchScores(query: Summed<StreamQuery>, options?: WatchOptions): AsyncGenerator<SumPage, void>;
  watchScores(query?: StreamQuery, options?: WatchOptions): AsyncGenerator<Board<OwnRow>, void>;
  async *watchScores(
    query: StreamQuery = {},
    options: WatchOptions = {},
  ): AsyncGenerator<Board<OwnRow> | SumPage, void> {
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

  competition(slug: string, query: RoundQuery = {}, options?: CallOptions): Promise<Competition> {
    const path = `/api/competitions/${encodeURIComponent(slug)}`;
    return this.transport.json(path, { ...options, query, as: 'player' });
  }

  /** Every one, fetched a page at a time. */
  allCompetitions(asked?: CompetitionListing): AsyncGenerator<Competition, void> {
    return allPages((page) => this.competitions(page), asked);
  }

  /** One page of a game's modes, published ones too. `q` searches them. */
  modes(game: string, query: ModeQuery = {}, options?: CallOptions): Promise<ModeList> {
    return this.transport.json(`${gamePath(game)}/modes`, { ...options, query });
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
}
