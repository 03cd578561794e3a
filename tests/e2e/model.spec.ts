// Random acts of players and admins, against a plain model of what the API should then show. Some are
// repeated later, and some race in pairs. MODEL_SEED and MODEL_STEPS choose another run, or a longer one.
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Random } from '#games';
import openapi from '../../docs/openapi.json';
import { Mirror } from '../../examples/mirror.mts';
import { servedEvents, streamedEvents } from '../../tools/harness/feed';
import { startDialRig } from './fixtures/dial-rig';
import { call } from './fixtures/gateway-calls';
import { bests, board, newModel, nowOf } from './fixtures/model/model';
import { MODERATOR_ACTS } from './fixtures/model/moderator-acts';
import { OWNER_ACTS } from './fixtures/model/owner-acts';
import { JWT_SECRET, PLAYER_ACTS } from './fixtures/model/player-acts';
import { STUDIO_ACTS } from './fixtures/model/studio-acts';
import { UPKEEP_ACTS } from './fixtures/model/upkeep-acts';
import { expectedOf, shownBy } from './fixtures/model/views';
import { startReceiver } from './fixtures/receiver';
import { settle } from './fixtures/settle';
import { until } from './fixtures/until';

const SEED = Number(process.env.MODEL_SEED ?? 1);
const STEPS = Number(process.env.MODEL_STEPS ?? 250);
const GARAGE = join(__dirname, '../studio/fixtures/garage.cjs');
const ACTS = [...PLAYER_ACTS, ...MODERATOR_ACTS, ...OWNER_ACTS, ...STUDIO_ACTS, ...UPKEEP_ACTS];
/** These take a POST, and change nothing that the API shows of players, runs or boards. */
const STORE_NOTHING = ['checkpoint', 'step', 'resolveSubjects', 'startCheck'];

const ROUTES = new Map(
  Object.entries(openapi.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { operationId }]) => [operationId, { method, path }]),
  ),
);

test('the model has an act for every route that writes', () => {
  const writing = [...ROUTES].filter(([, { method }]) => method !== 'get').map(([route]) => route);
  const known = [...ACTS.map(({ route }) => route), ...STORE_NOTHING];
  expect(writing.filter((route) => !known.includes(route))).toEqual([]);
});

let rig, receiver;
let model = newModel();
const story = [];
const random = new Random(SEED);
const chance = (odds) => random.draw() < odds;
const pick = (items) => items[random.pick(items.length)];
let made = 0;
/** A score that no run has had. */
const unique = () =>
  1000 * Math.ceil(random.draw() * 50) + (++made % 1000) + 1e5 * Math.floor(made / 1000);

beforeAll(async () => {
  const env = { AUTH_JWT_SECRET: JWT_SECRET, AUTH_NAME_CLAIM: 'name', WEBHOOK_ALLOW_PRIVATE: 'on' };
  [rig, receiver] = await Promise.all([startDialRig({ env }, [GARAGE]), startReceiver()]);
});
afterAll(async () => {
  receiver?.stop();
  await rig?.stop();
});

/** A step of one of these acts that has something to aim at. */
function planStep(acts) {
  for (let tries = 0; tries < 100; tries++) {
    let left = random.draw() * acts.reduce((sum, { weight }) => sum + weight, 0);
    const act = acts.find(({ weight }) => (left -= weight) < 0);
    const step = act.plan({ model, pick, chance, unique, receiverUrl: receiver.url });
    if (step) return { act, key: `key-${story.length}-${unique()}`, ...step };
  }
  return undefined;
}

const isAdmins = ({ act }) => ROUTES.get(act.route).path.startsWith('/api/admin');

async function send(step) {
  const { act, params, body, token, key } = step;
  const { method, path } = ROUTES.get(act.route);
  const bearer = isAdmins(step) ? rig.adminToken : token;
  const headers = { 'idempotency-key': key, ...(bearer && { authorization: `Bearer ${bearer}` }) };
  const target = path.replace(/{(\w+)}/g, (_, name) => params[name]);
  const reply = await call(rig.url + target, { method: method.toUpperCase(), headers, body });
  story.push(
    `${act.route} ${target} ${JSON.stringify(body)} → ${reply.status} ${JSON.stringify(reply.body).slice(0, 200)}`,
  );
  // That the boards have yet to show an act says nothing of the act.
  const { applied, status, instance, requestId, ...fields } = reply.body;
  const isLate = applied === false && act.route !== 'reverifyGame';
  return { ...fields, status: isLate ? 200 : reply.status };
}

async function takeAlone(step) {
  const reply = step.act.route ? await send(step) : story.push(step.label);
  const { counts, ...expected } = step.apply(model, reply) ?? {};
  if (!step.act.route) return rig.dial(model.dial);
  expect(reply).toMatchObject({ ...expected, ...counts });
  if (step.act.alone) await settle(rig.client);
  return reply;
}

function fits(step, reply, { counts, ...expected }) {
  const has = (fields) => Object.entries(fields).every(([name, value]) => reply[name] === value);
  const wasOvertaken =
    step.mayBeOvertaken &&
    expected.status === 201 &&
    [404, 409].includes(reply.status) &&
    reply.code !== 'ticket_used';
  return (
    has(expected) || wasOvertaken || (expected.status >= 400 && step.orElse && has(step.orElse))
  );
}

const isReplaced = ({ accounts }, token) =>
  Object.values(accounts).some(({ tokens }) => tokens.slice(0, -1).includes(token));

/** Both replies, and all that the API then shows, must be those of one of the two orders. */
async function race(steps) {
  story.push('at once:');
  const replies = await Promise.all(steps.map(send));
  const outcomes = [
    [0, 1],
    [1, 0],
  ].flatMap((order) => {
    const tried = structuredClone(model);
    const goes = (step, reply) =>
      (reply.status === 401 && isReplaced(tried, step.token)) ||
      fits(step, reply, step.apply(tried, reply));
    return order.every((at) => goes(steps[at], replies[at])) ? [tried] : [];
  });
  expect(outcomes).not.toEqual([]);
  for (model of outcomes) {
    if (
      outcomes.length === 1 ||
      isDeepStrictEqual(await shownBy(rig.client, model), expectedOf(model))
    )
      break;
  }
  return replies;
}

test(
  `the API shows what the model says, through ${STEPS} steps from seed ${SEED}`,
  async () => {
    const answered = [];
    const raced = ACTS.filter(({ alone }) => !alone);
    const mirror = new Mirror(rig.client, { game: 'dial' });
    const told = [];
    try {
      for (let taken = 0; taken < STEPS; taken++) {
        model.second++;
        await rig.setClock(nowOf(model));
        const repeated = chance(0.15) && pick(answered);
        if (repeated) {
          story.push('again:');
          // An engine's error may quote the run, so it is erased with it.
          if (model.tickets[repeated.step.params?.id]?.erased && repeated.reply.status === 200)
            delete repeated.reply.error;
          // A hook's URL and secret are deleted with it.
          const isGone = repeated.reply.secret && model.hooks[repeated.reply.id].removed;
          if (isGone) expect(await send(repeated.step)).toMatchObject({ status: 404 });
          else expect(await send(repeated.step)).toEqual(repeated.reply);
        } else {
          const first = planStep(ACTS);
          // Two of a kind are the likeliest to meet.
          const second =
            !first.act.alone && chance(0.3) && planStep(chance(0.4) ? [first.act] : raced);
          const steps = second ? [first, second] : [first];
          const replies = second ? await race(steps) : [await takeAlone(first)];
          for (const [index, step] of steps.entries()) {
            const isKnown = step.act.route && isAdmins(step) && !step.body?.dryRun;
            if (isKnown && !step.act.neverRepeated) answered.push({ step, reply: replies[index] });
          }
        }
        await rig.setClock(nowOf(model));
        expect(await shownBy(rig.client, model)).toEqual(expectedOf(model));

        const [news] = await Promise.all([
          rig.client.admin.feed.page({ after: told.at(-1)?.position }),
          mirror.update(),
        ]);
        told.push(...news.events);
        const ranked = (runs) =>
          runs.map(({ runId, score }, n) => ({ id: runId, score, rank: n + 1 }));
        expect(mirror.rows()).toEqual(ranked(board(model)));
        expect(mirror.rows('player')).toEqual(ranked(bests(board(model))));
      }
    } catch (error) {
      error.message += `\n\nThe last steps:\n${story.slice(-25).join('\n')}`;
      throw error;
    }

    await settle(rig.client);
    // No later act has changed an event, and the stream got each once.
    const events = await servedEvents(rig.client);
    expect(events.slice(0, told.length)).toEqual(told);
    await until(async () =>
      expect((await streamedEvents(rig.feedUrl)).slice(0, events.length)).toEqual(events),
    );
    await rig.client.admin.check();
    await until(async () =>
      expect((await rig.client.admin.checks()).checks).toMatchObject([{ status: 'passed' }]),
    );
  },
  240_000 + STEPS * 200,
);
