import { setTimeout as sleep } from 'node:timers/promises';
import { ReplayboardError, type Client } from '#client';
import { GAMES } from '#games';
import { compare, type Evidence, type Findings } from './findings';
import type { Ledger } from './ledger';

export interface Audit {
  findings: Findings;
  /** By `performance.now()`. Undefined if runs were still missing when the time was up. */
  completeAt: number | undefined;
}

const POLL_MS = 100;
const RETRYING = { retryForMs: 10_000 };

/** Waits for the server to say that it owes nothing, and then checks that it is so. */
export async function audit(client: Client, ledger: Ledger, limitMs = 60_000): Promise<Audit> {
  const deadline = performance.now() + limitMs;
  for (; ; await sleep(POLL_MS)) {
    const head = await headAtRest(client);
    const at = performance.now();
    if (head === undefined && at < deadline) continue;

    const findings = compare(ledger, await gather(client, ledger));
    // A request whose sender gave up can still be stored, and move the boards under the reading.
    const steady = head !== undefined && head === (await headAtRest(client));
    if (steady || at >= deadline) {
      return { findings, completeAt: steady && findings.lost.length === 0 ? at : undefined };
    }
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
  const evidence: Evidence = { stored: new Map(), boards: [], unlisted: new Map() };
  for await (const { type, stream, position } of client.admin.exportEvents({}, RETRYING)) {
    const runId = stream.replace('run:', '');
    if (type === 'RunOpened') continue;
    const stored = evidence.stored.get(runId) ?? { position, types: [] };
    evidence.stored.set(runId, stored);
    stored.types.push(type);
  }

  for (const { slug: game } of GAMES) {
    const board: Evidence['boards'][number] = { game, run: [], player: [], podium: [] };
    for (const per of ['run', 'player'] as const) {
      for await (const row of client.allScores({ game, per }, RETRYING)) board[per].push(row);
    }
    board.podium = (await client.scores({ game }, RETRYING)).podium;
    evidence.boards.push(board);
  }

  for (const { runId, poison, score } of ledger.runs.values()) {
    if ((poison || score === 0) && evidence.stored.has(runId)) {
      evidence.unlisted.set(runId, await client.run(runId, RETRYING));
    }
  }
  return evidence;
}
