/** How many of each kind of request the stack answers, at 64 connections. */
import { tidehook } from '#games';
import { describeLatency, measure, report, type Bench, type Scenario } from './bench';
import { post } from './connection';
import { aroundRandomPlayer, finishing, openTickets, topOfBoard } from './exchanges';
import { CONNECTIONS, drive, from, type Exchange, type Load } from './load';

const WARM_UP_SECONDS = 3;
const WARM_UP_FINISHES = 10_000;
/** Tickets are opened beforehand, so a faster machine finishes them in less than the time given. */
const FINISHES_PER_SECOND = 5000;
const IDLE_FINISHES = 200;
const STEPS_PER_RUN = 300;

async function warmThenMeasure(bench: Bench, name: string, next: Load['next']): Promise<void> {
  await drive(bench.rig.url, { next, seconds: WARM_UP_SECONDS });
  await measure(bench, name, { next, seconds: bench.seconds });
}

export const top: Scenario = (bench) => {
  const exchange = topOfBoard(bench.runs);
  return warmThenMeasure(bench, 'Top 25 with podium', () => exchange);
};

export const around: Scenario = (bench) =>
  warmThenMeasure(bench, 'Rows around a random player', () => aroundRandomPlayer(bench.runs));

export const finishes: Scenario = async (bench) => {
  const { url, client } = bench.rig;
  const { total } = await client.scores();
  const tickets = await openTickets(url, WARM_UP_FINISHES + FINISHES_PER_SECOND * bench.seconds);
  const exchanges = tickets.map(finishing);
  await drive(url, { next: from(exchanges.splice(0, WARM_UP_FINISHES)) });
  await measure(bench, 'Finishes answered 201', { next: from(exchanges) });
  if ((await client.scores()).total !== total + tickets.length)
    throw new Error('the board lacks finished runs');
};

/** With pauses the cores fall asleep between finishes, and waking them is part of each. */
export const idle: Scenario = async ({ rig }) => {
  const paces = { 'One finish on an idle server': 40, '  with no pause between them': Infinity };
  for (const [name, perSecond] of Object.entries(paces)) {
    const exchanges = (await openTickets(rig.url, IDLE_FINISHES)).map(finishing);
    report(
      name,
      describeLatency(await drive(rig.url, { next: from(exchanges), connections: 1, perSecond })),
    );
  }
};

/** Each connection steps through a run of its own, and every next token must be the engine's. */
export const steps: Scenario = (bench) => {
  const stepping = tidehook.rules.stepping!;
  const scripts = Array.from({ length: CONNECTIONS }, (_, seed) => {
    const recorder = new tidehook.Recorder(seed);
    const run = stepping.init(seed);
    return Array.from({ length: STEPS_PER_RUN }, (_, step): Exchange => {
      const action: tidehook.Action =
        step === 0
          ? { type: 'start' }
          : { type: 'tick', hold: tidehook.simpleHold(recorder.engine) };
      const request = post(
        '/api/games/tidehook/action',
        JSON.stringify({ stateToken: stepping.view(run).stateToken, action }),
      );
      recorder.act(action);
      stepping.act(run, action);
      const { stateToken } = stepping.view(run);
      return { request, status: 200, check: (body) => body.includes(stateToken) };
    });
  });
  const sent = scripts.map(() => 0);
  return warmThenMeasure(
    bench,
    'Tidehook steps',
    (connection) => scripts[connection][sent[connection]++ % STEPS_PER_RUN],
  );
};
