import { startReceiver } from '../e2e/fixtures/receiver';
import { until } from '../e2e/fixtures/until';
import { startJumpRig } from './fixtures/jump-rig';

const NEUTRAL = expect.stringMatching(/^Player [\da-f]{8}$/);
const [game, why] = ['jump', { reason: 'A test' }];
const SLUR = 'Sh1thead';

let rig, client, names, receiver;
beforeAll(async () => {
  const env = { WEBHOOK_ALLOW_PRIVATE: 'on', AUTH_JWT_SECRET: 's'.repeat(32) };
  [rig, receiver] = await Promise.all([startJumpRig(env), startReceiver()]);
  ({ client } = rig);
  ({ names } = client.admin);
});
afterAll(async () => {
  receiver?.stop();
  await rig?.stop();
});

async function firstOf(stream) {
  for await (const first of stream) return first;
}

const boardNames = async () => (await client.scores({ game })).scores.map(({ name }) => name);

test('a guest cannot take a slur, and can take an ordinary name that holds one', async () => {
  const refused = { status: 400, code: 'name_refused' };
  await expect(rig.createPlayer({ name: SLUR })).rejects.toMatchObject(refused);
  const guest = await rig.createPlayer({ name: 'Scunthorpe' });
  await expect(guest.client.me.update({ name: 'f u c k' })).rejects.toMatchObject(refused);
  await rig.jump(guest, 1);
});

test('a run under a slur is ranked, and no public route or Discord shows it', async () => {
  const hook = { url: receiver.url, events: ['run.verified', 'record.broken'], format: 'discord' };
  await client.admin.webhooks.create(hook);
  const backend = await rig.captureWebhooks(['run.verified']);
  const finished = await rig.jump(SLUR, 1250);
  expect(finished).toMatchObject({ rank: 1, entry: { name: NEUTRAL } });

  const shown = await Promise.all([
    client.scores({ game, window: 'day', per: 'player' }),
    client.around({ game, name: SLUR }),
    client.player(SLUR),
    client.podiums({ game }),
    client.run(finished.runId),
    firstOf(client.watchScores({ game })),
  ]);
  for (const reply of [finished, ...shown].map((each) => JSON.stringify(each))) {
    expect(reply).toContain(finished.entry.name);
    expect(reply).not.toMatch(/thead/i);
  }
  await until(() => expect(receiver.requests).toHaveLength(2));
  for (const { body } of receiver.requests)
    expect(JSON.parse(body).content).toContain(`${finished.entry.name} scored 12.50 m`);
  expect((await backend.next()).data.name).toBe(SLUR);
  await rig.expectCheckToPass();
});

test('a moderator allows it, which outlasts a restart but not an erasure', async () => {
  expect((await names.hidden()).players).toEqual([
    { name: SLUR, playerId: null, shownAs: NEUTRAL },
  ]);
  await expect(names.allow('Nobody', why)).rejects.toMatchObject({ status: 404 });
  expect(await names.allow(SLUR.toUpperCase(), why)).toMatchObject({
    changed: true,
    applied: true,
  });
  expect(await boardNames()).toEqual([SLUR, 'Scunthorpe']);
  await names.disallow(SLUR, why);
  expect(await boardNames()).toEqual([NEUTRAL, 'Scunthorpe']);
  await names.allow(SLUR, why);
  await rig.setReplicas('leaderboard', 0);
  await rig.setReplicas('leaderboard', 1);
  expect(await boardNames()).toEqual([SLUR, 'Scunthorpe']);

  await client.admin.erase(SLUR, why);
  expect(JSON.stringify(await client.admin.events({ limit: 500 }))).not.toMatch(/thead/i);
  expect((await rig.jump(SLUR, 7)).scores).toMatchObject([{ name: NEUTRAL }, {}]);
});

test('the admins’ words hold at once, for accounts too', async () => {
  const member = await rig.createPlayer({ subject: 'm-1', name: 'Dick Smith' });
  await rig.jump(member, 3);
  expect(await boardNames()).toEqual([NEUTRAL, NEUTRAL, 'Scunthorpe']);
  await names.listWords({ words: ['Dick  Smith'], list: 'allowed' });
  await names.listWords({ words: ['THORPE', 'gone'], list: 'refused' });
  await names.listWords({ words: ['gone'], list: 'neither' });
  expect(await names.words()).toEqual({
    enabled: true,
    allowed: ['dick smith'],
    refused: ['thorpe'],
  });
  expect(await boardNames()).toEqual([NEUTRAL, 'Dick Smith', NEUTRAL]);
  await expect(rig.createPlayer({ name: 'Ian Thorpe' })).rejects.toMatchObject({
    code: 'name_refused',
  });
  await expect(names.listWords({ words: ['...'], list: 'refused' })).rejects.toMatchObject({
    status: 400,
  });
});

test('NAME_FILTER=off shows every name, and lets a guest take any', async () => {
  for (const service of ['run-ticket', 'leaderboard']) {
    await rig.replicas(service)[0].stop();
    await rig.addReplica(service, { env: { NAME_FILTER: 'off' } });
  }
  await rig.ready();
  expect(await boardNames()).toEqual([SLUR, 'Dick Smith', 'Scunthorpe']);
  expect((await rig.createPlayer({ name: 'fuck' })).name).toBe('fuck');
});
