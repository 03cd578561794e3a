import { Injectable } from '@nestjs/common';
import {
  accept,
  LIMITS,
  LOG_LIMITS,
  playerIdOf,
  runStream,
  type AdminRun,
  type AdminRunDetail,
  type Answer,
  type BanPage,
  type BodyOf,
  type LoggedEvent,
  type ModerationPage,
  type PlayerBanned,
  type ReplyOf,
  type RulingEvent,
  type TicketCount,
} from '#contracts';
import {
  errorOf,
  flagsOf,
  lastScoreOtherThan,
  moderationDecider,
  NO_SUCH_RUN,
  runDecider,
  scoreOf,
  statusOf,
  type Run,
} from '#domain';
import { CommandHandler } from '#event-store';
import { QueryDatabase } from '#postgres';
import { Clock } from '#runtime';
import { Archive } from '../log/archive';
import { Tables } from '../log/tables';
import { openerOf, runAndPlayer } from './run-lookup';

const NEWEST_FIRST = { position: 'desc' } as const;
const HISTORY_FILTERS = { 'whole-acts': { isPart: false }, erasures: { type: 'PlayerErased' } };

const TICKETS = {
  // Unnamed, and so planned for the values that are given.
  name: '',
  text: `
    SELECT position, CASE WHEN NOT EXISTS (
      SELECT FROM run_ticket.events s WHERE s.stream = o.stream AND s.version = 2 OFFSET 0) THEN stream END AS unused
    FROM run_ticket.events o WHERE type = 'RunOpened' AND ($1::bigint IS NULL OR position < $1)
    ORDER BY position DESC LIMIT ${LOG_LIMITS.ticketsPerRead}`,
};
const COUNT_TICKETS = `
  SELECT account AS "playerId", game, count(*) AS opened, count(*) FILTER (WHERE NOT used) AS dropped
  FROM unnest($1::text[]) account, LATERAL (
    SELECT game, used FROM run_ticket.account_tickets WHERE player_id = account
    ORDER BY position DESC LIMIT ${LIMITS.countedTickets}) latest
  GROUP BY 1, 2`;

const positionsOf = (rows: { position: bigint }[], limit: number): bigint[] =>
  rows.slice(0, limit).map(({ position }) => position);

/** What admins may ask of the log. */
@Injectable()
export class Inspection {
  constructor(
    private readonly handler: CommandHandler,
    private readonly tables: Tables,
    private readonly database: QueryDatabase,
    private readonly archive: Archive,
    private readonly clock: Clock,
  ) {}

  async detail(runId: string): Promise<Answer<AdminRunDetail>> {
    const { state, histories } = await this.handler.load(runDecider, runAndPlayer(runId));
    const { run, player } = state;
    if (!run || player.erased) return NO_SUCH_RUN;

    const history = histories.get(runStream(runId))!;
    const first = await this.archive.publish(history.slice(0, 2), Infinity);
    const latest = await this.archive.publish(history.slice(2).reverse(), LOG_LIMITS.detailBytes);
    // Its first event has these, and is shown only to those who may see them.
    const { params, vouched, modeHash, ...ticket } = run.ticket;
    return accept({
      ...ticket,
      ...this.summarise(run),
      ...errorOf(run),
      ...run.failure,
      ...(run.approved && { approved: true }),
      ...((await this.archive.isPruned(run)) && { logPruned: true }),
      ...(run.copiedFrom && { copiedFrom: run.copiedFrom }),
      name: run.submission ? (player.account?.name ?? run.submission.name) : null,
      banned: player.ruling?.excluded ?? false,
      events: [...first, ...latest.reverse()],
    });
  }

  async history({ before, limit, only }: BodyOf<'run-ticket.history'>): Promise<ModerationPage> {
    const where = { position: { lt: before }, ...(only && HISTORY_FILTERS[only]) };
    const rows = await this.tables.query((client) =>
      client.moderationEvent.findMany({ where, orderBy: NEWEST_FIRST, take: limit + 1 }),
    );
    const events = await this.archive.publish(
      await this.archive.eventsAt(positionsOf(rows, limit)),
    );
    return { events, nextBefore: events.length < rows.length ? events.at(-1)!.position : null };
  }

  async bans({ before, limit }: BodyOf<'run-ticket.bans'>): Promise<BanPage> {
    const where = { position: { lt: before } };
    const rows = await this.tables.query((client) =>
      client.ban.findMany({ where, orderBy: NEWEST_FIRST, take: limit + 1 }),
    );
    const events = (await this.archive.eventsAt(
      positionsOf(rows, limit),
    )) as LoggedEvent<PlayerBanned>[];
    const { state, histories } = await this.handler.load(moderationDecider, () =>
      events.map(({ stream }) => stream),
    );
    const bans = events.map((ban) => {
      const { account, ruling } = state.players.get(ban.stream) ?? {};
      // The act that banned them may have been undone, while a later one holds.
      const holding = histories
        .get(ban.stream)!
        .find(({ position }) => position === ruling?.acts[0]?.position);
      const { data, metadata, at } = (holding ?? ban) as LoggedEvent<RulingEvent>;
      const name = account?.name ?? ban.data.name;
      const grounds = { actor: metadata.actor!, reason: data.reason, at };
      return { name, playerId: playerIdOf(ban.data.player), ...grounds, position: ban.position };
    });
    return { bans, nextBefore: bans.length < rows.length ? bans.at(-1)!.position : null };
  }

  async unused(search: BodyOf<'run-ticket.unused'>): Promise<ReplyOf<'run-ticket.unused'>> {
    const { game, status, limit } = search;
    let { before } = search;
    const runs: AdminRun[] = [];
    for (let reads = 0; reads < LOG_LIMITS.ticketReads; reads++) {
      const opened = await this.database.query<{ position: number; unused: string | null }>(
        TICKETS,
        before,
      );
      const { state } = await this.handler.load(moderationDecider, ({ runs: read }) => [
        ...opened.flatMap(({ unused }) => unused ?? []),
        ...[...read.values()].flatMap(openerOf),
      ]);
      for (const { position, unused } of opened) {
        const run = unused ? state.runs.get(unused) : undefined;
        const isErased = openerOf(run).some((stream) => state.players.get(stream)?.erased);
        const summary = run && !isErased ? this.summarise(run) : undefined;
        if (summary?.status === status && (!game || summary.game === game)) {
          if (runs.length === limit) return { runs, nextBefore: before! };
          runs.push(summary);
        }
        before = position;
      }
      if (opened.length < LOG_LIMITS.ticketsPerRead) return { runs, nextBefore: null };
    }
    return { runs, nextBefore: before! };
  }

  /** Many more dropped than finished is the sign of a player who shops for a seed. */
  async tickets(asked: BodyOf<'run-ticket.tickets'>): Promise<ReplyOf<'run-ticket.tickets'>> {
    // One account may hold every place in the queue, and is counted once.
    const accounts = [...new Set(asked.map(({ playerId }) => playerId))];
    const counts = await this.database.inSnapshot(async (query) => {
      // Postgres takes every account for a small one, and would read all of its tickets to sort them.
      await query('SET LOCAL enable_sort = off');
      return query<TicketCount & (typeof asked)[number]>(COUNT_TICKETS, accounts);
    });
    return asked.map(({ playerId, game }) => {
      const { opened = 0, dropped = 0 } =
        counts.find((each) => each.playerId === playerId && each.game === game) ?? {};
      return { opened, dropped };
    });
  }

  private summarise(run: Run): AdminRun {
    const { runId, game, rulesVersion, mode, playerId = null } = run.ticket;
    const score = scoreOf(run);
    return {
      ...{ runId, game, rulesVersion, mode, playerId },
      status: statusOf(run, this.clock.now()),
      name: null,
      banned: false,
      score: score ?? null,
      previousScore: lastScoreOtherThan(run, score) ?? null,
      flags: flagsOf(run),
      createdAt: run.submission?.at ?? run.openedAt,
    };
  }
}
