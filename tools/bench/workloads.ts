/** The kinds of request whose rate is measured: at 64 connections, but for the idle finishes. */
import { surge, tidehook } from '#games';
import type { Bench, Workload } from './bench';
import { post } from './connection';
import {
  aroundRandomPlayer,
  checkpointing,
  finishing,
  finishingAs,
  openSignedInTickets,
  openTickets,
  topOfBoard,
  type Variant,
} from './exchanges';
import { CONNECTIONS, from, type Exchange } from './load';

/** Tickets are opened beforehand, so a faster machine finishes them in less than the time given. */
const FINISHES_PER_SECOND = 5000;
const IDLE_FINISHES_PER_SECOND = 20;
/** With pauses the cores fall asleep between finishes, and waking them is part of each. */
const IDLE_RATE = 40;
const STEPS_PER_RUN = 300;
/** A run's timing is judged only once its receipts are found true. The benchmark does not play in real time. */
const ABOUT_TIME = ['too-fast', 'too-slow', 'gap', 'superhuman-pace'];

export const top: Workload = {
  name: 'Top 25 with podium',
  async prepare({ runs }, seconds) {
    const exchange = topOfBoard(runs);
    return { next: () => exchange, seconds };
  },
};

export const around: Workload = {
  name: 'Rows around a random player',
  prepare: async ({ runs }, seconds) => ({ next: () => aroundRandomPlayer(runs), seconds }),
};

function finishesOf(
  name: string,
  open: typeof openSignedInTickets,
  variant: Variant = {},
): Workload {
  return {
    name,
    async prepare({ rig: { url, client } }: Bench, seconds) {
      const { total } = await client.scores();
      const tickets = await open(url, Math.ceil(FINISHES_PER_SECOND * seconds));
      return {
        next: from(tickets.map((ticket) => finishingAs(variant, ticket))),
        async checkAfterwards() {
          if ((await client.scores()).total !== total + tickets.length)
            throw new Error('the board lacks finished runs');
        },
      };
    },
  };
}

export const finishes = finishesOf('Finishes answered 201', openTickets);
/** A release that does not know the header gives its full reply. */
export const minimalFinishes = finishesOf('Finishes with the minimal reply', openTickets, {
  minimal: true,
});
export const copiedFinishes = finishesOf('Finishes whose logs are copies', openTickets, {
  copy: true,
});
export const signedInFinishes = finishesOf('Signed-in finishes', openSignedInTickets);

function oneFinishAtATime(name: string, perSecond: number): Workload {
  return {
    name,
    judgedByLatency: true,
    async prepare({ rig }, seconds) {
      const tickets = await openTickets(rig.url, Math.ceil(IDLE_FINISHES_PER_SECOND * seconds));
      return { next: from(tickets.map(finishing)), connections: 1, perSecond };
    },
  };
}

export const idle = oneFinishAtATime('One finish on an idle server', IDLE_RATE);
export const idleWithoutPauses = oneFinishAtATime('  with no pause between them', Infinity);

/** Each connection has a run of its own. Its finish shows that its last receipt was a true one. */
export const checkpoints: Workload = {
  name: 'Checkpoints',
  async prepare({ rig: { url, client } }, seconds) {
    const runs = (await openTickets(url, CONNECTIONS)).map(({ runId, seed }) => {
      const finish = { ...surge.samplePlay(seed), name: `live ${seed}`, receipts: [''] };
      const exchange = checkpointing(
        runId,
        finish.log,
        (receipt) => (finish.receipts[0] = receipt),
      );
      return { runId, finish, exchange };
    });
    return {
      next: (connection) => runs[connection].exchange,
      seconds,
      async checkAfterwards() {
        for (const { runId, finish } of runs) {
          const { paceReason } = await client.finish(runId, finish);
          if (paceReason && !ABOUT_TIME.includes(paceReason))
            throw new Error(`a finish with a receipt was judged ${paceReason}`);
        }
      },
    };
  },
};

/** Each connection steps through a run of its own, and every next token must be the engine's. */
export const steps: Workload = {
  name: 'Tidehook steps',
  async prepare(_, seconds) {
    const scripts = Array.from({ length: CONNECTIONS }, (_, seed) => stepsOfRun(seed));
    const sent = scripts.map(() => 0);
    return {
      next: (connection) => scripts[connection][sent[connection]++ % STEPS_PER_RUN],
      seconds,
    };
  },
};

function stepsOfRun(seed: number): Exchange[] {
  const stepping = tidehook.rules.stepping!;
  const recorder = new tidehook.Recorder(seed);
  const run = stepping.init(seed);
  return Array.from({ length: STEPS_PER_RUN }, (_, step) => {
    const action: tidehook.Action =
      step === 0 ? { type: 'start' } : { type: 'tick', hold: tidehook.simpleHold(recorder.engine) };
    const request = post(
      '/api/games/tidehook/action',
      JSON.stringify({ stateToken: stepping.view(run).stateToken, action }),
    );
    recorder.act(action);
    stepping.act(run, action);
    const { stateToken } = stepping.view(run);
    return { request, status: 200, check: (body) => body.includes(stateToken) };
  });
}
