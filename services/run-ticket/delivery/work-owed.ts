import { Injectable } from '@nestjs/common';
import { Gauge, Registry } from 'prom-client';
import { FIRST_REQUEST, isVerdict, LOG_LIMITS, type LoggedEvent } from '#contracts';
import type { Follower } from '#event-store';
import { Unavailable } from '#messaging';
import type { SnapshotQuery } from '#postgres';
import { FailureLog, Lifecycle, Log } from '#runtime';
import { Followers } from '../log/followers';

const OWE = `
  INSERT INTO run_ticket.pending (stream, position, since, game, rules_version, part_of)
  SELECT o.stream, o.position, o.since,
    ticket.data ->> 'game', (ticket.data ->> 'rulesVersion')::integer, o."partOf"
  FROM json_to_recordset($1) AS o (stream text, position bigint, since timestamptz, "partOf" bigint),
    LATERAL (SELECT data FROM run_ticket.events e WHERE e.stream = o.stream AND e.version = 1 LIMIT 1) ticket
  ON CONFLICT (stream) DO UPDATE SET position = excluded.position, since = excluded.since,
    part_of = excluded.part_of, offered_at = excluded.offered_at`;
const SETTLE = 'DELETE FROM run_ticket.pending WHERE stream = ANY ($1) OR position = ANY ($2)';
const RULE = `
  UPDATE run_ticket.pending p SET disqualified = 'RunDisqualified' IS NOT DISTINCT FROM (
    SELECT e.type FROM run_ticket.events e
    WHERE e.stream = p.stream AND e.type IN ('RunDisqualified', 'RunReinstated')
    ORDER BY e.version DESC LIMIT 1)
  WHERE stream = ANY ($1)`;
const STOP_REVERIFYING = `
  UPDATE run_ticket.reverifications SET ended_at = coalesce(ended_at, $2), stopped = true
  WHERE game = $1 AND (ended_at IS NULL OR position IN (SELECT part_of FROM run_ticket.pending))`;
const START_REVERIFYING = `
  WITH follower AS (INSERT INTO run_ticket.followers VALUES ($4, 0))
  INSERT INTO run_ticket.reverifications (game, started_at, position) VALUES ($1, $2, $3)`;

/** The follower that carries out the re-verification which was asked for at this position. */
export const reverifierName = (position: number | bigint): string => `reverification:${position}`;

/**
 * A projection of the work that the log says is owed, whatever the queue holds: runs without a
 * verdict, and re-verifications of whole games.
 */
@Injectable()
export class WorkOwed {
  private readonly follower: Follower;
  private readonly failures: FailureLog;

  constructor(followers: Followers, lifecycle: Lifecycle, registry: Registry, log: Log) {
    this.follower = followers.follow({ name: 'work-owed', handle: project });
    this.failures = new FailureLog(log, 'following the work owed');
    const obstacle = (): string | undefined => this.follower.obstacle ?? followers.obstacle;
    lifecycle.readyUnless(obstacle);
    const stopped: Gauge = new Gauge({
      name: 'replayboard_projection_stopped',
      help: '1 while this replica cannot get past an event of the log.',
      registers: [registry],
      collect: () => stopped.set(obstacle() ? 1 : 0),
    });
  }

  /** Brings the tables as near to the log's head as a moment and any obstacle allow. Says how far. */
  async catchUp(): Promise<number> {
    try {
      await this.follower.catchUp(LOG_LIMITS.reconcileMs);
      this.failures.succeeded();
    } catch (error) {
      if (error instanceof Unavailable) throw error;
      this.failures.failed(error);
    }
    return this.follower.position;
  }
}

/** A run whose verdict is on the same page as its request, as nearly every one's is, costs no row. */
async function project(events: LoggedEvent[], query: SnapshotQuery): Promise<void> {
  const owed = new Map<string, object>();
  const settled = new Set<string>();
  const erased: number[] = [];
  const mayBeRuledOn: string[] = [];
  for (const event of events) {
    const { type, stream, position, at } = event;
    if (event.erased) continue;
    if (/^(RunDisqualified|RunReinstated|ReverificationRequested)$/.test(type))
      mayBeRuledOn.push(stream);
    if (type === 'RunSubmitted' || type === 'ReverificationRequested') {
      const partOf = type === 'RunSubmitted' ? undefined : event.data.partOf;
      owed.set(stream, { stream, position, since: at, partOf });
      settled.delete(stream);
    } else if (isVerdict(event)) {
      const wasOnThisPage = owed.delete(stream);
      // Before its submission, a run had no row.
      if (!wasOnThisPage || event.data.request !== FIRST_REQUEST) settled.add(stream);
    } else if (type === 'PlayerErased') {
      erased.push(...(event.data.positions ?? []));
    } else if (type === 'GameReverificationRequested' || type === 'GameReverificationStopped') {
      // A new one covers every run that an older one had left.
      await query(STOP_REVERIFYING, event.data.game, at);
      if (type === 'GameReverificationRequested')
        await query(START_REVERIFYING, event.data.game, at, position, reverifierName(position));
    }
  }
  if (owed.size > 0) await query(OWE, JSON.stringify([...owed.values()]));
  if (settled.size + erased.length > 0) await query(SETTLE, [...settled], erased);
  if (mayBeRuledOn.length > 0) await query(RULE, mayBeRuledOn);
}
