import { setTimeout as sleep } from 'node:timers/promises';
import { ReplayboardError, type Client } from '#client';
import { runIdOf, type Row } from '#contracts';
import { belongsOnBoard, compare, type Evidence, type Findings } from './findings';
import type { Ledger } from './ledger';

export interface Audit {
  evidence: Evidence;
  findings: Findings;
  /** By `performance.now()`. Undefined if runs were still missing when the time was up. */
  completeAt: number | undefined;
}

const POLL_MS = 100;
/** How long to wait for missing runs before they count as lost: room for a few readings of a long run. */
const PATIENCE_MS = 240_000;
const SUBMISSION_OR_VERDICT = /^Run(Submitted|Verified|Failed|Rejected)$/;
export const RETRYING = { retryForMs: 60_000 };

/** Waits for the server to say that it owes nothing, and then checks that it is so. */
export async function audit(client: Client, ledger: Ledger): Promise<Audit> {
  const deadline = performance.now() + PATIENCE_MS;
  let completeAt: number | undefined;
  for (; ; await sleep(POLL_MS)) {
    const head = await headAtRest(client);
    const at = performance.now();
    if (head === undefined && at < deadline) continue;

    const evidence = await gather(client, ledger);
    const findings = compare(ledger, evidence);
    // Reading again takes long after a long run, and that time is not the server's.
    const isComplete = head !== undefined && findings.lost.length === 0;
    completeAt = isComplete ? (completeAt ?? at) : undefined;
    // A round may close, or a request whose sender gave up be stored, and move the log under the reading.
    const steady = head !== undefined && head === (await headAtRest(client));
    if (steady || at >= deadline)
      return { evidence, findings, completeAt: steady ? completeAt : undefined };
  }
}

/** The log's last position, if every run has its verdict and the boards have caught up. */
async function headAtRest(client: Client): Promise<number | undefined> {
  try {
    const { backlog, projection, head } = await client.admin.overview();
    return backlog?.pending === 0 && projection?.checkpoint === head ? head : undefined;
  } catch (error) {
    if (error instanceof ReplayboardError && error.retryable) return undefined;
    throw error;
  }
}

async function gather(client: Client, ledger: Ledger): Promise<Evidence> {
  const evidence: Evidence = { ...(await readLog(client)), boards: [], unlisted: new Map() };
  for (const { slug: game, modes, lowerIsBetter } of (await client.games(RETRYING)).games) {
    const played = [...ledger.runs.values()].flatMap(
      (run) => (run.game === game && run.mode) || [],
    );
    for (const mode of modes.length > 0 ? new Set([...modes, ...played]) : [undefined]) {
      const { podium } = await client.scores({ game, mode }, RETRYING);
      const run = await rowsOf(client, { game, mode, per: 'run' });
      const player = await rowsOf(client, { game, mode, per: 'player' });
      const live = await rowsOf(client, { game, mode, per: 'run', pace: 'live' });
      evidence.boards.push({ game, mode, lowerIsBetter, podium, run, player, live });
    }
  }

  for (const run of ledger.runs.values()) {
    if (!belongsOnBoard(run) && !run.player.erased && evidence.stored.has(run.runId)) {
      evidence.unlisted.set(run.runId, await client.run(run.runId, RETRYING));
    }
  }
  return evidence;
}

export async function rowsOf(
  client: Client,
  query: Parameters<Client['allScores']>[0],
): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const row of client.allScores(query, RETRYING)) rows.push(row);
  return rows;
}

async function readLog(client: Client): Promise<Omit<Evidence, 'boards' | 'unlisted'>> {
  const stored: Evidence['stored'] = new Map();
  const accounts = new Map<string, string>();
  const reasons = new Map<string, number>();
  for await (const event of client.admin.exportEvents({}, RETRYING)) {
    const { type, data, stream, position, at } = event;
    if (SUBMISSION_OR_VERDICT.test(type)) {
      const run = stored.get(runIdOf(stream)) ?? { position, at, events: 0 };
      stored.set(runIdOf(stream), { ...run, events: run.events + 1 });
    }
    if (type === 'AccountCreated' || type === 'PlayerRenamed')
      accounts.set(data.playerId, data.name);
    if (type === 'PlayerErased' && data.playerId) accounts.delete(data.playerId);
    if ('reason' in data && data.reason)
      reasons.set(data.reason, (reasons.get(data.reason) ?? 0) + 1);
  }
  return { stored, accounts, reasons };
}
