import { setTimeout as sleep } from 'node:timers/promises';
import type { Row, Ticket } from '#contracts';
import type { Game, Random } from '#games';
import type { Call, Caller, Reply } from './caller';
import type { Ledger, Player, Sent } from './ledger';
import { playOn } from './plays';

export type Played = Pick<Game, 'slug' | 'modes' | 'lowerIsBetter'>;

export interface Finish {
  run: Sent;
  call: Call;
}

export const RETRY_PAUSE_MS = 300;
/** Far longer than any faults in a row keep a route down. */
const INSIST_MS = 180_000;

/** Thrown once the breach has been noted, to end a story that cannot go on. */
export class GaveUp extends Error {}

export const bearer = (token?: string): Record<string, string> =>
  token ? { authorization: `Bearer ${token}` } : {};

/** The requests that players make, each sent to a random gateway and entered in the ledger. */
export class Visitor {
  constructor(
    readonly ledger: Ledger,
    readonly random: Random,
    private readonly caller: Caller,
    private readonly gateways: () => string[],
  ) {}

  pick<T>(choices: readonly T[]): T {
    return choices[this.random.pick(choices.length)];
  }

  chance(share: number): boolean {
    return this.random.draw() < share;
  }

  /** One try. */
  call(call: Call, url = this.pick(this.gateways())): Promise<Reply | undefined> {
    return this.caller.call(url, call);
  }

  /** Tries until the outcome is known. With `retried`, an earlier try may have had its effect. */
  async insist(call: Call): Promise<Reply & { retried: boolean }> {
    const deadline = performance.now() + INSIST_MS;
    for (let retried = false; !this.caller.closed; retried = true) {
      const reply = await this.call(call);
      if (reply && call.expected.includes(reply.status)) return { ...reply, retried };
      const inTime = performance.now() < deadline;
      this.ledger.expect(inTime, 'badAnswer', `${call.what} ${call.path} never had an outcome`);
      if (reply && reply.status !== 503)
        throw new GaveUp(`${call.path}: ${JSON.stringify(reply.body)}`);
      if (!inTime) break;
      await sleep(RETRY_PAUSE_MS);
    }
    throw new GaveUp(`${call.path} had no outcome`);
  }

  opening({ slug, modes }: Played, player: Player): Call {
    const body = { game: slug, mode: modes && this.pick(modes) };
    return {
      what: 'open',
      path: '/api/runs',
      body,
      headers: bearer(player.token),
      expected: [200],
    };
  }

  /** Plays the ticket of a reply, and enters the run in the ledger before anything is sent. */
  play(opened: Reply, player: Player, log?: string): Finish {
    const ticket = opened.body as unknown as Ticket;
    const { runId, game, mode } = ticket;
    const { play, ...verdict } = playOn(ticket, this.random, log);
    const run: Sent = { runId, game, mode, player, ...verdict, acknowledged: false };
    this.ledger.runs.set(runId, run);
    const call = {
      what: 'finish',
      path: `/api/runs/${runId}/finish`,
      body: { name: player.token ? undefined : player.name, ...play },
      expected: [run.due === 'failed' || run.due === 'rejected' ? 422 : 201],
    };
    return { run, call };
  }

  acknowledge(run: Sent, { body }: Reply): void {
    run.answeredScore = body.verifiedScore as number | undefined;
    this.ledger.acknowledge(run);
  }

  /** Asks for the player's row on the board of a run: 404 if they have none. */
  lookingUp({ game, mode = '', player: { playerId, name } }: Sent): Call {
    const query = new URLSearchParams({ game, mode, size: '1' });
    query.set(playerId ? 'playerId' : 'name', playerId ?? name);
    return { what: 'own row', path: `/api/scores/around?${query}`, expected: [200, 404] };
  }
}

export const rowIn = ({ body }: Reply): Row | undefined => (body.scores as Row[] | undefined)?.[0];
