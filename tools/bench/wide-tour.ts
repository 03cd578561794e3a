/** What the scenario `wide` does, as the player who has every tenth run and as an admin. */
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { surge } from '#games';
import type { Rig } from '../stack/rig';
import { PATIENTLY } from './bench';

export interface Tourist {
  rig: Rig;
  receiver: string;
  /** Makes that player's account. */
  secret: string;
  token: string;
  /** What is neither in the operation's path nor in its query is its body. */
  ask(operationId: string, given?: Record<string, unknown>): Promise<Record<string, string>>;
  run(commandLine: string): Promise<string>;
  visit(path: string): Promise<void>;
}

const HOUR_MS = 3_600_000;
const [game, reason] = ['surge', 'timing'];
/** A list's items are parted by semicolons or lines. */
const items = (list: string): string[] => list.trim().split(/\s*[;\n]\s*/);

export async function tour(tourist: Tourist): Promise<void> {
  const { rig, receiver, secret, ask, run, visit } = tourist;
  const { admin } = rig.client;
  const askAll = async (list: string, given: object = {}): Promise<void> => {
    for (const [id, query] of items(list).map((item) => item.split('?')))
      await ask(id, { ...given, ...Object.fromEntries(new URLSearchParams(query)) });
  };
  const runAll = async (list: string, start = '', end = ''): Promise<void> => {
    for (const line of items(list)) await run(start + line + end);
  };
  const inHours = (hours: number): string => new Date(Date.now() + hours * HOUR_MS).toISOString();

  const { playerId, token } = await ask('createGuest', { secret, name: 'Regular' });
  tourist.token = token;
  const { id: webhookId } = await ask('createWebhook', {
    url: receiver,
    events: ['record.broken'],
  });
  const terms = {
    game,
    seed: 'per-run',
    finalize: 'manual',
    opensAt: inHours(1),
    closesAt: inHours(2),
  };
  for (const slug of ['cup', 'cup2', 'off']) await ask('createCompetition', { slug, ...terms });
  await askAll('changeCompetition?name=Off; cancelCompetition', { slug: 'off' });
  await rig.advanceClock(1.5 * HOUR_MS);
  const { runId: id } = await ask('openRun', { competition: 'cup' });
  await ask('checkpoint', { id, length: 1, sha256: '0'.repeat(64) });
  await ask('finishRun', { id, ...surge.samplePlay(0) });
  await rig.advanceClock(HOUR_MS);
  const { stateToken } = await ask('initSteps', { game: 'tidehook' });
  await ask('step', { game: 'tidehook', stateToken, action: { type: 'start' } });
  await ask('openTicket', {
    game: 'racing',
    mode: 'level-7',
    playerId,
    params: { power: 10, grip: 1 },
  });
  await askAll('publishMode; retireMode; getMode', { game: 'racing', mode: 'new' });

  const points = [5, 3, 1];
  const sums = { total: {}, points: { points }, best: { by: 'team', teamBest: 5 } };
  for (const [score, rest] of Object.entries(sums)) {
    await ask('createSummedBoard', { slug: score, game, score, ...rest });
    // It is built in the background.
    await rig.client.scores({ board: score }, { retryForMs: PATIENTLY.withinMs });
  }
  const month = `window=month&period=${inHours(-2000).slice(0, 7)}`;
  const filters = `?; ?${month}; ?window=week; ?country=SE; ?team=Team 7; ?pace=live; ?q=777; ?players=${playerId}`;
  for (const board of [{}, ...Object.keys(sums).map((board) => ({ board }))])
    await askAll(filters.replaceAll('?', 'getBoard?'), board);
  await askAll(
    'getAround; getPlayer; getPlayer?game=surge&pace=live; listCountedRuns?board=total; findPlayers; searchRuns; searchRuns?sort=score',
    { playerId },
  );
  await askAll('getRun; getReplay; inspectRun; inspectReplay', { id });
  await askAll(`getHealth; getReadiness; listGames; listSummedBoards; listPodiums; listPodiums?window=month
    listModes?game=racing; listModes?game=racing&q=zzz; listModes?game=racing&retired=true
    streamBoard; getSnapshot; getSnapshot?board=total; listCompetitions; getCompetition?slug=cup
    getMe; listMyRuns; listMyRuns?game=racing; listMyBests?game=surge; exportMe
    getAdmin; getOverview; getStats; getStats?game=surge&from=${inHours(-8000).slice(0, 10)}; getDiskUsage; getReviewQueue
    listAllCompetitions; listAllSummedBoards; listEvents; listModeration; listBans; listErasures
    listHiddenNames; getWords; listChecks; listWebhooks; readFeed?after=0&wait=0; exportBoard; exportEvents
    findPlayers?name=777; findPlayers?name=Regu; searchRuns; searchRuns?name=777; searchRuns?exactName=Player 777
    searchRuns?status=open; searchRuns?status=failed; searchRuns?status=disqualified; searchRuns?flag=copied
    searchRuns?game=surge&sort=score; searchRuns?minScore=1; searchRuns?rescored=true; searchRuns?id=0000`);

  await ask('finalizeRound', { slug: 'cup' });
  await askAll('approveRun; unapproveRun; disqualifyRun; reinstateRun; reverifyRun', {
    id,
    reason,
  });
  const bulk = { action: 'disqualify', search: { exactName: 'Player 777' }, reason };
  await ask('undoBulk', { bulkId: (await ask('moderateInBulk', bulk)).id, reason });
  await askAll('updateMe?name=Renamed; updateMe?country=SE');
  await ask('setTeam', { playerId, team: 'Team 7' });
  await askAll('banPlayer; unbanPlayer; allowName; disallowName; resetName', { playerId, reason });
  await ask('listWords', { words: ['zygo'], list: 'refused' });
  await askAll('getBoard?board=total; listHiddenNames; deleteSummedBoard?board=best');
  await ask('resolveSubjects', { subjects: ['nobody'] });
  await ask('pruneLogs', { olderThanDays: 30, dryRun: true });
  await askAll('testWebhook; rotateWebhookSecret; listWebhookDeliveries', { webhookId });
  const [{ id: deliveryId }] = (await admin.webhooks.deliveries(webhookId)).deliveries;
  await ask('resendWebhookDelivery', { webhookId, deliveryId });
  await ask('erasePlayer', { name: 'Player 779', reason });
  tourist.token = (await ask('replaceToken')).token;

  const sections = `overview; stats; review; runs; runs/${id}; players; players?playerId=${playerId}; names
    moderation; boards; competitions; competitions/cup; webhooks; webhooks/${webhookId}; games; maintenance`;
  for (const path of items(`/; /surge; /tidehook; /games/surge; /games/surge?board=total; /games/racing
    /games/racing/play; /players; /players?playerId=${playerId}; /runs/${id}`))
    await visit(path);
  for (const section of items(sections)) await visit(`/admin#${section}`);

  const file = join(rig.dataDir, 'given.json');
  await writeFile(file, '{}');
  await rig.playRun({ name: 'Bot' });
  const [who, why] = [`--player-id ${playerId}`, `--reason ${reason}`];
  await runAll(`play surge; scores; podiums; boards; sum ${who} --board total; player ${who}; run ${id}; competitions
    audit cup; replay ${id}; verify ${id}; new-game ${join(rig.dataDir, 'game')}`);
  await runAll('rename Again; country NO; me; runs; bests surge', 'account ');
  await runAll(
    `whoami; overview; run ${id}; replay ${id}; events; moderation; stats; runs; review; bans; disk; erasures
    players ${who}; team ${who} --leave; resolve nobody; prune --older-than 30d --dry-run; names hidden; names words
    names allow-words a1; names refuse-words b1; names remove-words b1; approve ${id}; unapprove ${id}; reverify ${id}
    modes list racing; modes publish racing new; modes retire racing new; ticket racing --mode level-7 ${who} --params ${file}
    boards list; boards create p --game surge --score points --points 1; boards delete p
    competitions list; competitions create c --game surge --seed shared --opens-at ${inHours(8)} --closes-at ${inHours(9)}
    competitions change c --name C; competitions cancel c; competitions finalize cup2
    webhooks create ${receiver} --events record.broken; webhooks list; webhooks rotate ${webhookId}; webhooks test ${webhookId}
    webhooks deliveries ${webhookId}; webhooks resend ${webhookId} ${deliveryId}`,
    'admin ',
  );
  await run(`admin webhooks remove ${webhookId}`);
  await ask('removeWebhook', { webhookId: (await admin.webhooks.list()).webhooks[0].id });
  await runAll(
    `disqualify ${id}; reinstate ${id}; ban ${who}; unban ${who}; reset-name ${who}
    names allow ${who}; names disallow ${who}; erase Bot --yes`,
    'admin ',
    ` ${why}`,
  );
  const { id: bulkId } = JSON.parse(await run(`admin bulk disqualify --id 00000001 ${why}`));
  await writeFile(file, await run('admin erasures'));
  await runAll(`undo-bulk ${bulkId} ${why}; erase-again ${file}`, 'admin ');

  const latest = JSON.parse(await run('account new-token')).token;
  tourist.token = JSON.parse(await run('account create Other')).token;
  await run('account erase --yes');
  tourist.token = latest;

  // Each of these starts a job in the background.
  await askAll('reverifyGame; stopReverification', { game, reason });
  await askAll('rebuildProjections; stopRebuild');
  await runAll(
    `reverify-game surge --no-wait ${why}; stop-reverify surge; rebuild --no-wait; stop-rebuild`,
    'admin ',
  );
  await askAll('eraseMe; startCheck');
}
