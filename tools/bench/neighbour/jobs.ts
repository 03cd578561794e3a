/** Admins' jobs, on a log in which one player holds most of the runs. */
import { setTimeout as sleep } from 'node:timers/promises';
import { DAY_MS, LIMITS } from '#contracts';
import { waitFor } from '../../harness/waiting';
import { query } from '../../stack/sql';
import { isCaughtUp, PATIENTLY, untilOverview, whole } from '../bench';
import { seededName } from '../seed-log';
import { addSums, HEAVY_RUNS, READ_ABOUT, type Scene } from './scene';

/** Does the job, or as much as fits `seconds` where it can be stopped, and says what it did. */
type Job = (scene: Scene, seconds: number) => Promise<string>;

const WHY = { reason: 'benchmark' };
const SKIP_TO_PLAYER = `
  UPDATE run_ticket.followers
  SET position = (SELECT min(position) FROM run_ticket.account_events WHERE player_id = $1)
  WHERE name = 'reverification:' || $2`;
const RUNS_OF_PLAYERS = `
  SELECT run_id AS id FROM leaderboard.entries
  WHERE generation = (SELECT id FROM leaderboard.live_generation) AND player = ANY ($1)`;

/** As fast as it comes, and again if it ends early. The gateway stops when its reader leaves. */
function exporting(file: string): Job {
  return async ({ rig }, seconds) => {
    const endsAt = performance.now() + seconds * 1000;
    const headers = { authorization: `Bearer ${rig.adminToken}` };
    let bytes = 0;
    while (performance.now() < endsAt) {
      const reply = await fetch(`${rig.url}/api/admin/export/${file}`, { headers });
      if (!reply.ok) throw new Error(`the export was answered ${reply.status}`);
      for await (const piece of reply.body!) {
        bytes += piece.length;
        if (performance.now() > endsAt) break;
      }
    }
    return `${whole(bytes / 1e6)} MB`;
  };
}

/** Each time when the last has ended, and at most every `everyMs`. */
function repeating(everyMs: number, work: (scene: Scene) => Promise<unknown>): Job {
  return async (scene, seconds) => {
    const endsAt = performance.now() + seconds * 1000;
    let done = 0;
    for (; performance.now() < endsAt; done++) await Promise.all([work(scene), sleep(everyMs)]);
    return `${done} times`;
  };
}

export const JOBS: Record<string, Job> = {
  async rebuild({ rig }) {
    const { generation } = await rig.client.admin.rebuild();
    await untilOverview(
      rig,
      ({ projection }) => projection?.generation === generation && !projection.rebuild,
    );
    return 'whole';
  },

  'export-log': exporting('events.ndjson'),

  'export-board': exporting('board.csv'),

  /** From the start of the log, as a new reader would. */
  async feed(scene, seconds) {
    let after: string | undefined;
    const read = async () => ({ next: after } = await scene.rig.client.admin.feed.page({ after }));
    return repeating(0, read)(scene, seconds);
  },

  /** Four boards a second would use up a server's fifty in a quarter of a minute. */
  'new-sums': repeating(500, async (scene) => (await addSums(scene))()),

  /** The dashboard's heaviest views, far more often than it refreshes them. */
  dashboard: repeating(500, ({ rig: { client } }) =>
    Promise.all([
      client.admin.stats({ from: new Date(Date.now() - 366 * DAY_MS).toISOString().slice(0, 10) }),
      client.admin.names.hidden(),
      client.admin.review(),
      client.admin.disk.usage(),
    ]),
  ),

  /** Of the heavy player's runs while they are banned, so it starts at the first of those. */
  async reverify({ rig, heavy: { playerId } }, seconds) {
    const { admin } = rig.client;
    await admin.ban({ playerId }, WHY);
    const { position } = await admin.reverifyGame('surge', WHY);
    await untilOverview(rig, ({ reverifications }) => reverifications?.[0]?.id === position);
    await query(rig.postgres.url, SKIP_TO_PLAYER, playerId, position);
    await sleep(seconds * 1000);
    await admin.stopReverification('surge');
    await admin.unban({ playerId }, WHY);
    return `${whole((await admin.overview()).reverifications![0].requested)} runs`;
  },

  /** As many players as one act may have, the heavy one among them, and its undoing. */
  async 'bulk-ban'({ rig, heavy }, seconds) {
    const { admin } = rig.client;
    const others = Array.from({ length: LIMITS.bulkItems - 1 }, (_, n) =>
      seededName(READ_ABOUT + n).toLowerCase(),
    );
    const rows = await query<{ id: string }>(rig.postgres.url, RUNS_OF_PLAYERS, others);
    const { runs } = await admin.runs({ playerId: heavy.playerId, limit: 1 });
    const runIds = [...rows.map(({ id }) => id), runs[0].runId];
    const { id, players } = await admin.bulk({ action: 'ban', runIds, ...WHY });
    await sleep(seconds * 100);
    await admin.undoBulk(id!, WHY);
    return `${whole(players)} players`;
  },

  async erasure({ rig, heavy: { playerId } }) {
    const { admin } = rig.client;
    const before = (await rig.client.scores()).total;
    await admin.erase({ playerId }, WHY);
    await waitFor('the erasure', async () => (await admin.erasures()).events[0], PATIENTLY);
    await untilOverview(rig, isCaughtUp);
    // The neighbour has added some meanwhile.
    const gone = before - (await rig.client.scores()).total;
    if (gone < 0.9 * HEAVY_RUNS)
      throw new Error(`the erasure took only ${gone} runs off the board`);
    return `${whole(HEAVY_RUNS)} runs`;
  },
};
