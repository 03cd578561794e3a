import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { stringify, type Options } from 'csv-stringify/sync';
import {
  GATEWAY_LIMITS,
  LIMITS,
  type EventPage,
  type EventQuery,
  type ExportQuery,
  type LogQuery,
  type OpenedSnapshot,
  type Row,
  type SumRow,
} from '#contracts';
import { Bus } from '#messaging';
import { Clock, Throttle, Log } from '#runtime';
import type { Share } from '../../admission/share';
import type { Admin } from '../../auth/admins';
import { download, NDJSON, type CustomReply } from '../../http/replies';
import { Snapshots } from '../boards/snapshots';
import { Games } from '../games/games';
import { OwnerSecrets } from './owner-secrets';

export const CSV = 'text/csv';

const FOR_SPREADSHEETS: Options = {
  escape_formulas: true,
  record_delimiter: 'windows',
  // Where the list separator is a semicolon, one in a name would start a new cell.
  quoted_match: ';',
};

const SUM_COLUMNS = {
  player: ['rank', 'name', 'score', 'playerId'],
  team: ['rank', 'team', 'score', 'members'],
};

function recordOfRun(line: string): object {
  const row = JSON.parse(line) as Row;
  return { ...row, flags: row.flags.join(' ') };
}

function recordOfSum(line: string): object {
  const row = JSON.parse(line) as SumRow;
  // Text that begins with a minus would be escaped as a formula.
  return { ...row, score: BigInt(row.exactScore ?? row.score) };
}

/** Boards and the log in bulk, gathered across replies that NATS's message size cuts short. */
@Injectable()
export class Exports {
  constructor(
    private readonly bus: Bus,
    private readonly games: Games,
    private readonly snapshots: Snapshots,
    private readonly secrets: OwnerSecrets,
    private readonly clock: Clock,
    private readonly throttle: Throttle,
    private readonly log: Log,
  ) {}

  async board(query: ExportQuery, share: Share): Promise<CustomReply> {
    const opened = await this.snapshots.open({ ...query, keys: false }, share);
    const fileName = `${nameOf(opened, query)}-${stamp(this.clock.now())}.csv`;
    return download({ mediaType: CSV, fileName, pieces: this.csv(opened, share) }, this.log);
  }

  /** Up to where the log ended when the export began: a busy log has no other end. */
  async events({ after = 0 }: LogQuery, admin: Admin): Promise<CustomReply> {
    const head = await this.bus.request('run-ticket.head', null);
    const fileName = `events-after-${after}-to-${head}.ndjson`;
    return download(
      { mediaType: NDJSON, fileName, pieces: this.ndjson(after, head, admin) },
      this.log,
    );
  }

  async eventPage(
    { after = 0, limit = LIMITS.usualEventPage }: EventQuery,
    admin: Admin,
  ): Promise<EventPage> {
    const events: EventPage['events'] = [];
    for (let bytes = 0; events.length < limit && bytes < GATEWAY_LIMITS.eventPageBytes;) {
      const rest = { after: events.at(-1)?.position ?? after, limit: limit - events.length };
      const more = await this.eventsFor(admin, rest);
      if (more.length === 0) break;
      events.push(...more);
      bytes += JSON.stringify(more).length;
    }
    return { events };
  }

  private async *ndjson(after: number, head: number, admin: Admin): AsyncGenerator<string> {
    while (after < head) {
      const limit = Math.min(LIMITS.eventPage, head - after);
      const events = await this.throttle.piece(() => this.eventsFor(admin, { after, limit }));
      if (events.length === 0) throw new Error(`the log ends at ${after}, short of ${head}`);
      yield events.map((event) => `${JSON.stringify(event)}\n`).join('');
      after = events[events.length - 1].position;
    }
  }

  private async eventsFor(admin: Admin, page: Required<EventQuery>): Promise<EventPage['events']> {
    return this.secrets.eventsFor(admin, await this.bus.request('run-ticket.events', page));
  }

  private async *csv(opened: OpenedSnapshot, share: Share): AsyncGenerator<string> {
    const { game, by } = opened.board;
    const columns = by
      ? SUM_COLUMNS[by]
      : [
          ...['rank', 'name', 'score', ...this.games.require(game).rowFields],
          ...['durationMs', 'createdAt', 'flags', 'id', 'playerId'],
        ];
    let header = true;
    for await (const lines of this.snapshots.linesOf(opened, share)) {
      const records = lines
        .split('\n')
        .slice(0, -1)
        .map(by ? recordOfSum : recordOfRun);
      // Without a byte order mark, Excel does not read the file as UTF-8.
      yield stringify(records, { ...FOR_SPREADSHEETS, columns, header, bom: header });
      header = false;
    }
  }
}

/** Different boards get different names, of characters that any file system and header takes. */
function nameOf({ board }: OpenedSnapshot, { country, team, players, pace }: ExportQuery): string {
  const { game, mode, rulesVersion, window, period, per, competition, round } = board;
  const short = (text: string): string => createHash('sha1').update(text).digest('hex').slice(0, 6);
  const plain = (text: string): string =>
    /^[\w.-]+$/.test(text) ? text : `${text.replace(/[^\w.-]+/g, '_')}-${short(text)}`;
  const friends = players && `friends-${short(players.join())}`;
  const parts = [
    game,
    board.board,
    mode && plain(mode),
    `v${rulesVersion}`,
    window,
    period,
    `per-${board.by ?? per}`,
  ];
  const contest = competition && `${competition}-round-${round}`;
  return [...parts, contest, pace === 'live' && pace, country, team && plain(team), friends]
    .filter(Boolean)
    .join('-');
}

/** Such as 20261225T180000Z. */
function stamp(ms: number): string {
  return new Date(ms).toISOString().replace(/[-:]|\.\d+/g, '');
}
