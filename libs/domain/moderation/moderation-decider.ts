import {
  accept,
  bulkStream,
  gameStream,
  playerIdOf,
  playerStream,
  refuse,
  roundStream,
  runStream,
  WORDS_STREAM,
  type BulkModerated,
  type RulingGrounds,
  type WordsListed,
} from '#contracts';
import { ANONYMOUS, playerKey } from '#names';
import { NOTHING_TO_DO, type Decider, type Decision, type NewEvent } from '../decider';
import { evolveRound, isUnderWay, newRound, type Round } from '../round/round';
import { NO_SUCH_ACCOUNT } from '../player/account-decider';
import { evolvePlayers, type Player } from '../player/player';
import { evolveRun, roundOf, type Run } from '../run/run';
import { NO_SUCH_RUN } from '../run/run-decider';
import { decideRuling } from '../ruling/ruling';
import { decideWords, evolveWords, type Words } from './word-lists';

export { evolveWords, type Words };

/** The runs and players that an act is about, by stream. */
export interface Targets {
  runs: Map<string, Run | undefined>;
  players: Map<string, Player>;
  /** That of an entry which is to be approved. */
  round: Round;
  bulk?: BulkModerated['data'];
  words: Words;
  /** The keys of the names that the player is allowed. */
  allowedNames: Set<string>;
}

export type Act = RulingGrounds &
  (
    | { action: 'disqualify' | 'reinstate' | 'unapprove'; runId: string }
    | { action: 'approve'; runId: string; byOwner: boolean; now: number }
    | { action: 'reverify'; runId: string; partOf?: number }
    | { action: 'ban' | 'unban'; player: string; name?: string }
    | { action: 'allow-name' | 'disallow-name'; player: string; name?: string }
    | ({ action: 'list-words' } & Pick<WordsListed['data'], 'words' | 'list'>)
    | { action: 'reverify-game' | 'stop-reverification'; game: string }
    | { action: 'bulk'; bulkId: string; act: 'disqualify' | 'ban'; runIds: string[] }
    | { action: 'undo-bulk'; bulkId: string }
  );

export const NAMELESS = refuse(
  'invalid_request',
  `"${ANONYMOUS}" is everyone who gives no name, and not one player. Disqualify or erase such runs by their ids.`,
);

export function streamsOfAct(targets: Targets, act: Act): string[] {
  if ('runId' in act) {
    const run = targets.runs.get(runStream(act.runId));
    const round = run && act.action === 'approve' && roundOf(run);
    return [runStream(act.runId), ...(round ? [roundStream(round)] : [])];
  }
  if ('player' in act) return [playerStream(act.player)];
  if ('words' in act) return [WORDS_STREAM];
  if ('game' in act) return [gameStream(act.game)];
  const runs = (act.action === 'bulk' ? act.runIds : (targets.bulk?.runIds ?? [])).map(runStream);
  const bans = (act.action === 'bulk' ? act.act : targets.bulk?.action) === 'ban';
  const submissions = bans ? runs.flatMap((run) => targets.runs.get(run)?.submission ?? []) : [];
  return [
    bulkStream(act.bulkId),
    ...runs,
    ...submissions.map(({ player }) => playerStream(player)),
  ];
}

export const moderationDecider: Decider<Targets, Act> = {
  initial: () => ({
    runs: new Map(),
    players: new Map(),
    round: newRound(),
    words: new Map(),
    allowedNames: new Set(),
  }),

  evolve(targets, event) {
    const { stream } = event;
    if (stream.startsWith('run:'))
      targets.runs.set(stream, evolveRun(targets.runs.get(stream), event));
    if (stream.startsWith('player:')) evolvePlayers(targets.players, event);
    if (stream.startsWith('round:')) targets.round = evolveRound(targets.round, event);
    if (event.type === 'BulkModerated') targets.bulk = event.data;
    if (event.type === 'WordsListed') evolveWords(targets.words, event.data);
    if (event.type === 'NameReviewed')
      targets.allowedNames[event.data.allowed ? 'add' : 'delete'](playerKey(event.data.name));
    return targets;
  },

  decide(targets, act) {
    const { reason } = act;
    switch (act.action) {
      case 'disqualify':
      case 'reinstate':
      case 'reverify':
      case 'approve':
      case 'unapprove':
        return onRun(targets.runs.get(runStream(act.runId)), targets.round, act);
      case 'ban':
      case 'unban':
        return onPlayer(targets.players.get(playerStream(act.player)), act);
      case 'allow-name':
      case 'disallow-name':
        return onName(targets, act);
      case 'list-words':
        return decideWords(targets.words, act);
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
        return inBulk(targets, { v: 1, reason, action: act.act, runIds: act.runIds }, act);
      case 'undo-bulk':
        if (!targets.bulk) return refuse('not_found', 'There is no bulk act with this id.');
        return inBulk(targets, { ...targets.bulk, reason }, act);
    }
  },
};

function onRun(run: Run | undefined, round: Round, act: Extract<Act, { runId: string }>): Decision {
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

  if (act.action === 'approve' && !act.byOwner && isUnderWay(round, act.now)) {
    return refuse(
      'forbidden',
      'Until its round closes only an owner can watch this entry, so only an owner can approve it.',
    );
  }
  if (action === 'approve' || action === 'unapprove') {
    if ((run.approved ?? false) === (action === 'approve')) return NOTHING_TO_DO;
    const type = action === 'approve' ? 'RunApproved' : 'RunUnapproved';
    return accept([{ stream, type, data: { v: 1, reason, submission } }]);
  }
  if (act.action === 'reverify') {
    const { partOf } = act;
    const covered = partOf !== undefined && partOf <= (run.reverifiedBy ?? 0);
    // A whole game's replaces an earlier request, whose replay may predate the mended engine.
    const takesOver = partOf !== undefined && run.verdict !== undefined;
    if (covered || (run.awaiting && !takesOver)) return NOTHING_TO_DO;
    return accept([{ stream, type: 'ReverificationRequested', data: { v: 2, reason, partOf } }]);
  }
  const type = action === 'disqualify' ? 'RunDisqualified' : 'RunReinstated';
  return decideRuling(run.ruling, { stream, type, data: { v: 2, reason, bulkId, submission } });
}

function onPlayer(known: Player | undefined, act: Extract<Act, { player: string }>): Decision {
  const { action, player, reason, bulkId } = act;
  if (playerIdOf(player) && !known?.account) return NO_SUCH_ACCOUNT;
  if (action === 'ban' && player === ANONYMOUS) return NAMELESS;
  const name = known?.account?.name ?? act.name ?? player;
  const type = action === 'ban' ? 'PlayerBanned' : 'PlayerUnbanned';
  const data = { v: 2, reason, bulkId, name, player } as const;
  return decideRuling(known?.ruling, { stream: playerStream(player), type, data });
}

/** It is about the name that the player has now, and not about any that an account takes later. */
function onName(
  { players, allowedNames }: Targets,
  act: Extract<Act, { player: string }>,
): Decision {
  const { player, reason } = act;
  const stream = playerStream(player);
  const name = playerIdOf(player) ? players.get(stream)?.account?.name : (act.name ?? player);
  if (name === undefined) return NO_SUCH_ACCOUNT;
  const allowed = act.action === 'allow-name';
  if (allowedNames.has(playerKey(name)) === allowed) return NOTHING_TO_DO;
  return accept([{ stream, type: 'NameReviewed', data: { v: 1, reason, name, player, allowed } }]);
}

/** A bulk act is its parts, each decided as it would be alone, and one event that lists them. */
function inBulk(
  targets: Targets,
  bulk: BulkModerated['data'],
  act: RulingGrounds & { action: string; bulkId: string },
): Decision {
  const undo = act.action === 'undo-bulk';
  const grounds = { reason: act.reason, bulkId: act.bulkId };
  const parts = new Map<string, { runId: string; event: NewEvent }>();
  for (const runId of bulk.runIds) {
    const submission = targets.runs.get(runStream(runId))?.submission;
    if (!submission) continue;
    const { player, name } = submission;
    const part: Act =
      bulk.action === 'ban'
        ? { ...grounds, action: undo ? 'unban' : 'ban', player, name }
        : { ...grounds, action: undo ? 'reinstate' : 'disqualify', runId };
    const decision = moderationDecider.decide(targets, part);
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
