import { statfs } from 'node:fs/promises';
import { DAY_MS, type DiskPart, type DiskUsage } from '#contracts';
import type { Database } from '#postgres';

/** The rate is that of a week, since weekends differ. */
const RATE_DAYS = 7;
const SAMPLED_EVENTS = 3000;
/** What Postgres adds to each log: a row's header, its key, and an entry in the index. */
const ROW_BYTES = 90;

const SIZES = {
  name: 'disk-sizes',
  text: `
    SELECT pg_database_size(current_database()) AS whole,
      sum(size) FILTER (WHERE nspname = 'run_ticket' AND relname = 'input_logs')::bigint AS logs,
      sum(size) FILTER (WHERE nspname = 'run_ticket' AND relname <> 'input_logs')::bigint AS events,
      sum(size) FILTER (WHERE nspname = 'leaderboard')::bigint AS boards
    FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace, pg_total_relation_size(c.oid) size
    WHERE relkind = 'r' AND nspname IN ('run_ticket', 'leaderboard')`,
};
// No index leads to a time, so it halves its way to the last event before $1.
const GROWTH = {
  name: '',
  text: `
    WITH RECURSIVE span (low, high) AS (
      SELECT 0::bigint, run_ticket.head() + 1
      UNION ALL
      SELECT CASE WHEN old THEN middle ELSE low END, CASE WHEN old THEN high ELSE middle END
      FROM span, LATERAL (SELECT (low + high) / 2 AS middle) m,
        LATERAL (SELECT at < $1 AS old FROM run_ticket.events WHERE position = middle OFFSET 0) e
      WHERE high - low > 1)
    SELECT head, head - (SELECT max(low) FROM span) AS recent,
      (SELECT at FROM run_ticket.events WHERE position = 1) AS "firstAt",
      (SELECT coalesce(sum(coalesce(pg_column_size(deflated), pg_column_size(plain)) + ${ROW_BYTES}), 0)
        FROM run_ticket.submitted_logs WHERE position > head - ${SAMPLED_EVENTS}) AS sampled
    FROM run_ticket.head() head`,
};

type Sizes = Record<'whole' | 'logs' | 'events' | 'boards', number>;
type Growth = Record<'head' | 'recent' | 'sampled', number> & { firstAt: Date | null };

/** Postgres does not tell how much room it has, so this is the disk of DATA_DIR, if there is one. */
export async function diskOf(dataDir: string): Promise<{ size: number; free: number } | undefined> {
  const disk = await statfs(dataDir).catch(() => undefined);
  // Some file systems tell no size.
  if (!disk?.blocks) return undefined;
  return { size: disk.blocks * disk.bsize, free: disk.bavail * disk.bsize };
}

/** A part grows by its bytes for each event so far. Old logs may be gone, so theirs go by the newest. */
export async function databaseParts(database: Database, now: number): Promise<DiskUsage['parts']> {
  const [{ whole, logs, events, boards }] = await database.query<Sizes>(SIZES);
  const since = new Date(now - RATE_DAYS * DAY_MS);
  const [{ head, recent, firstAt, sampled }] = await database.query<Growth>(GROWTH, since);
  const days = Math.min(RATE_DAYS, Math.max(1, (now - Number(firstAt ?? now)) / DAY_MS));
  const partOf = (part: DiskPart['part'], bytes: number, grown: number, by = head): DiskPart => ({
    part,
    bytes,
    bytesPerDay: recent && Math.round((grown / by) * (recent / days)),
  });
  return [
    partOf('input logs', logs, sampled, Math.min(head, SAMPLED_EVENTS)),
    partOf('events', events, events),
    partOf('boards', boards, boards),
    partOf('other', Math.max(0, whole - logs - events - boards), 0),
  ];
}
