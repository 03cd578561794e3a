import { Injectable } from '@nestjs/common';
import {
  LOG_LIMITS,
  playerIdOf,
  runIdOf,
  runStream,
  type DomainEvent,
  type FeedPlayer,
  type LoggedEvent,
  type RoundOpened,
  type RunVerified,
} from '#contracts';
import { upcast, type RawEvent } from '#event-store';
import { cutIntoBatches } from '#messaging';
import { Database, type Statement } from '#postgres';

/** How a run stood just before a position. */
export interface Past {
  /** Null if it had no score. */
  verdict: RunVerified['data'] | null;
  disqualified: boolean;
  banned: boolean;
}

/** The position of a submission or a ban, and its player's key unless an erasure has taken that. */
export interface Deed {
  position: number;
  player: string;
}

const EVENTS = {
  name: 'events-at',
  text: `
    SELECT e.* FROM unnest($1::bigint[]) AS wanted, run_ticket.read_log(wanted - 1, 1) e
    ORDER BY e.position`,
};
const KEYS = {
  name: 'player-keys',
  text: 'SELECT at, key AS found FROM run_ticket.keys_of($1)',
};
const PASTS = {
  name: 'pasts-of-runs',
  text: `
    SELECT at, json_build_object(
      'verdict', CASE verdict ->> 'type' WHEN 'RunVerified' THEN verdict -> 'data' END,
      'disqualified', ruling @> '{"type": "RunDisqualified"}' IS TRUE,
      'banned', ban @> '{"type": "PlayerBanned"}' IS TRUE) AS found
    FROM unnest($1::bigint[], $2::text[], $3::bigint[]) AS asked (at, stream, submitted),
      run_ticket.player_of(submitted) player,
      run_ticket.last_event(asked.stream, '{RunVerified,RunRejected,RunFailed}', at) verdict,
      run_ticket.last_event(asked.stream, '{RunDisqualified,RunReinstated}', at) ruling,
      run_ticket.last_event(player.stream, '{PlayerBanned,PlayerUnbanned}', at) ban`,
};
const OPENINGS = {
  name: 'openings-of-rounds',
  text: `
    SELECT at, run_ticket.last_event(stream, '{RoundOpened}', at) -> 'data' AS found
    FROM unnest($1::bigint[], $2::text[]) AS asked (at, stream)`,
};
const ENTRANTS = {
  name: 'players-of-runs',
  text: `
    SELECT at, player.key AS found FROM unnest($1::text[]) at,
      run_ticket.last_event(at, '{RunSubmitted}', run_ticket.head() + 1) submitted,
      run_ticket.player_of((submitted ->> 'position')::bigint) player`,
};

const ANONYMOUS_KEY = /^anon(-|$)/;

export function playerWith(playerKey: string): FeedPlayer {
  return { playerKey, playerId: ANONYMOUS_KEY.test(playerKey) ? null : playerKey };
}

/** What a public event tells and its own event in the log does not. Each method serves a whole page. */
@Injectable()
export class History {
  constructor(private readonly database: Database) {}

  /** As the log has them now, and so without the text of a player who has been erased since. */
  async events<E extends DomainEvent>(positions: number[]): Promise<LoggedEvent<E>[]> {
    return (await this.database.query<RawEvent>(EVENTS, positions)).map(upcast) as LoggedEvent<E>[];
  }

  /** The opaque key of each deed's player, by its position. */
  async keys(deeds: Deed[]): Promise<Map<number, string>> {
    const others = deeds
      .filter(({ player }) => !playerIdOf(player))
      .map(({ position }) => position);
    const keys = await this.find<string>(KEYS, others);
    for (const { position, player } of deeds) {
      const playerId = playerIdOf(player);
      if (playerId) keys.set(position, playerId);
    }
    return keys;
  }

  /** The same by the stream of a run. */
  entrants(runIds: string[]): Promise<Map<string, string>> {
    return this.find(ENTRANTS, runIds.map(runStream));
  }

  /** By the position of each event. */
  pasts(
    events: { position: number; stream: string; data: { submission: Deed } }[],
  ): Promise<Map<number, Past>> {
    return this.find(
      PASTS,
      events.map(({ position }) => position),
      events.map(({ stream }) => stream),
      events.map(({ data }) => data.submission.position),
    );
  }

  /** By the position of each later event of a round. */
  openings(events: LoggedEvent[]): Promise<Map<number, RoundOpened['data']>> {
    const positions = events.map(({ position }) => position);
    return this.find(
      OPENINGS,
      positions,
      events.map(({ stream }) => stream),
    );
  }

  /** The runs among the positions that an erasure took. Any number may be of bans and re-verifications. */
  async erasedRuns(positions: number[] = []): Promise<string[]> {
    const runIds: string[] = [];
    for (const page of cutIntoBatches(positions, { maxItems: LOG_LIMITS.pageEvents })) {
      for (const { type, stream } of await this.events(page))
        if (type === 'RunSubmitted') runIds.push(runIdOf(stream));
    }
    return runIds;
  }

  private async find<Found, At = number>(
    statement: Statement,
    wanted: At[],
    ...more: unknown[][]
  ): Promise<Map<At, Found>> {
    if (wanted.length === 0) return new Map();
    const rows = await this.database.query<{ at: At; found: Found }>(statement, wanted, ...more);
    return new Map(rows.map(({ at, found }) => [at, found]));
  }
}
