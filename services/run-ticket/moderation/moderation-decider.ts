import {
  accept,
  bulkStream,
  gameStream,
  playerIdOf,
  playerStream,
  refuse,
  runStream,
  type BulkModerated,
} from '#contracts';
import { NOTHING_TO_DO, type Decider, type Decision, type NewEvent } from '../commands/decider';
import { NO_SUCH_ACCOUNT } from '../players/account-decider';
import { evolvePlayers, type Player } from '../players/player';
import { evolveRun, type Ruling, type Run } from '../runs/run';
import { NO_SUCH_RUN } from '../runs/run-decider';

/** The runs and players that an act is about, by stream. */
export interface Docket {
  runs: Map<string, Run | undefined>;
  players: Map<string, Player>;
  bulk?: BulkModerated['data'];
  /** The position of the latest event that was read. */
  latest: number;
}

interface Grounds {
  reason: string;
  /** The log's head when the moderator asked. */
  asOf: number;
  bulkId?: string;
}

export type Act = Grounds &
  (
    | { action: 'disqualify' | 'reinstate' | 'approve'; runId: string }
    | { action: 'reverify'; runId: string; partOf?: number }
    | { action: 'ban' | 'unban'; player: string; name?: string }
    | { action: 'reverify-game' | 'stop-reverification'; game: string }
    | { action: 'bulk'; bulkId: string; act: 'disqualify' | 'ban'; runIds: string[] }
    | { action: 'undo-bulk'; bulkId: string }
  );

export function streamsOfAct(docket: Docket, act: Act): string[] {
  if ('runId' in act) return [runStream(act.runId)];
  if ('player' in act) return [playerStream(act.player)];
  if ('game' in act) return [gameStream(act.game)];
  const runs = (act.action === 'bulk' ? act.runIds : (docket.bulk?.runIds ?? [])).map(runStream);
  const bans = (act.action === 'bulk' ? act.act : docket.bulk?.action) === 'ban';
  const submissions = bans ? runs.flatMap((run) => docket.runs.get(run)?.submission ?? []) : [];
  return [
    bulkStream(act.bulkId),
    ...runs,
    ...submissions.map(({ player }) => playerStream(player)),
  ];
}

export const moderationDecider: Decider<Docket, Act> = {
  initial: () => ({ runs: new Map(), players: new Map(), latest: 0 }),

  evolve(docket, event) {
    const { stream } = event;
    if (stream.startsWith('run:'))
      docket.runs.set(stream, evolveRun(docket.runs.get(stream), event));
    if (stream.startsWith('player:')) evolvePlayers(docket.players, event);
    if (event.type === 'BulkModerated') docket.bulk = event.data;
    docket.latest = Math.max(docket.latest, event.position);
    return docket;
  },

  decide(docket, act) {
    const { reason } = act;
    switch (act.action) {
      case 'disqualify':
      case 'reinstate':
      case 'reverify':
      case 'approve':
        return onRun(docket.runs.get(runStream(act.runId)), act);
      case 'ban':
      case 'unban':
        return onPlayer(docket.players.get(playerStream(act.player)), act);
      case 'reverify-game': {
        const data = { v: 2, reason, game: act.game } as const;
        return accept([
          { stream: gameStream(act.game), type: 'GameReverificationRequested', data },
        ]);
      }
      case 'stop-reverification': {
        const data = { v: 1, reason, game: act.game } as const;
        return accept([{ stream: gameStream(act.game), type: 'GameReverificationStopped', data }]);
      }
      case 'bulk':
        return inBulk(docket, { v: 1, reason, action: act.act, runIds: act.runIds }, act);
      case 'undo-bulk':
        if (!docket.bulk) return refuse('not_found', 'There is no bulk act with this id.');
        return inBulk(docket, { ...docket.bulk, reason }, act);
    }
  },
};

/**
 * Whether an act would change a ruling. One that was asked for before the last ruling was made
 * has been overtaken, as a late copy of a ban is by the unban.
 */
function overturns(
  ruling: Ruling | undefined,
  exclude: boolean,
  { asOf, bulkId }: Grounds,
): boolean {
  if (exclude === (ruling?.excluded ?? false) || asOf < (ruling?.position ?? 0)) return false;
  // Undoing a bulk act leaves alone what a moderator has ruled on since.
  return exclude || bulkId === undefined || bulkId === ruling?.bulkId;
}

function onRun(run: Run | undefined, act: Extract<Act, { runId: string }>): Decision {
  if (!run) return NO_SUCH_RUN;
  const { submission } = run;
  const { action, reason, bulkId } = act;
  const stream = runStream(act.runId);
  if (!submission) {
    return refuse(
      'invalid_request',
      `Nothing was submitted for this run, so there is nothing to ${action}.`,
    );
  }

  if (action === 'approve') {
    if (run.approved) return NOTHING_TO_DO;
    return accept([{ stream, type: 'RunApproved', data: { v: 1, reason, submission } }]);
  }
  if (action === 'reverify') {
    const { partOf } = act;
    const covered = partOf !== undefined && partOf <= (run.reverifiedBy ?? 0);
    if (run.awaiting || covered) return NOTHING_TO_DO;
    return accept([{ stream, type: 'ReverificationRequested', data: { v: 2, reason, partOf } }]);
  }
  if (!overturns(run.ruling, action === 'disqualify', act)) return NOTHING_TO_DO;
  const type = action === 'disqualify' ? 'RunDisqualified' : 'RunReinstated';
  return accept([{ stream, type, data: { v: 2, reason, bulkId, submission } }]);
}

function onPlayer(known: Player | undefined, act: Extract<Act, { player: string }>): Decision {
  const { action, player, reason, bulkId } = act;
  if (playerIdOf(player) && !known?.account) return NO_SUCH_ACCOUNT;
  if (!overturns(known?.ruling, action === 'ban', act)) return NOTHING_TO_DO;
  const name = known?.account?.name ?? act.name ?? player;
  const type = action === 'ban' ? 'PlayerBanned' : 'PlayerUnbanned';
  return accept([
    { stream: playerStream(player), type, data: { v: 2, reason, bulkId, name, player } },
  ]);
}

/** A bulk act is its parts, each decided as it would be alone, and one event that lists them. */
function inBulk(
  docket: Docket,
  bulk: BulkModerated['data'],
  act: Grounds & { action: string; bulkId: string },
): Decision {
  const undo = act.action === 'undo-bulk';
  const grounds = { reason: act.reason, asOf: act.asOf, bulkId: act.bulkId };
  const parts = new Map<string, { runId: string; event: NewEvent }>();
  for (const runId of bulk.runIds) {
    const submission = docket.runs.get(runStream(runId))?.submission;
    if (!submission) continue;
    const { player, name } = submission;
    const part: Act =
      bulk.action === 'ban'
        ? { ...grounds, action: undo ? 'unban' : 'ban', player, name }
        : { ...grounds, action: undo ? 'reinstate' : 'disqualify', runId };
    const decision = moderationDecider.decide(docket, part);
    for (const event of decision.ok ? decision.value : [])
      parts.set(event.stream, { runId, event });
  }
  if (parts.size === 0) return NOTHING_TO_DO;

  const data = { ...bulk, runIds: [...parts.values()].map(({ runId }) => runId) };
  const whole: NewEvent = {
    stream: bulkStream(act.bulkId),
    type: undo ? 'BulkUndone' : 'BulkModerated',
    data,
  };
  return accept([...[...parts.values()].map(({ event }) => event), whole]);
}
