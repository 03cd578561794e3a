/** The requests that the benchmark sends, each with the check of its answer. */
import { randomBytes, randomInt } from 'node:crypto';
import { checkpointOf } from '#client';
import { LIMITS, type Board, type Guest, type Ticket } from '#contracts';
import { surge } from '#games';
import { get, post } from './connection';
import { drive, from, type Exchange } from './load';
import { seededName } from './seed-log';

const newName = (): string => randomBytes(7).toString('hex');

export function opening(game: string, take: (ticket: Ticket) => void, guest?: Guest): Exchange {
  const headers = guest && `Authorization: Bearer ${guest.token}\r\n`;
  return {
    request: post('/api/runs', JSON.stringify({ game }), headers),
    status: 200,
    check(body) {
      const ticket = JSON.parse(body.toString()) as Ticket;
      take(ticket);
      return ticket.game === game && ticket.playerId === guest?.playerId;
    },
  };
}

export async function openTickets(url: string, count: number, game = 'surge'): Promise<Ticket[]> {
  const tickets: Ticket[] = [];
  const exchange = opening(game, (ticket) => tickets.push(ticket));
  await drive(url, { next: () => (count-- > 0 ? exchange : undefined) });
  return tickets;
}

/** Each ticket is a new guest's, as each anonymous finish is a new player's. */
export async function openSignedInTickets(url: string, count: number): Promise<Ticket[]> {
  const tickets: Ticket[] = [];
  const openings: Exchange[] = [];
  const registering = (name: string): Exchange => ({
    request: post('/api/players', JSON.stringify({ name })),
    status: 201,
    check(body) {
      const guest = JSON.parse(body.toString()) as Guest;
      openings.push(opening('surge', (ticket) => tickets.push(ticket), guest));
      return guest.name === name;
    },
  });
  await drive(url, { next: () => (count-- > 0 ? registering(newName()) : undefined) });
  await drive(url, { next: from(openings) });
  return tickets;
}

export interface Variant {
  minimal?: boolean;
  /** All have the same log. */
  copy?: boolean;
}

/** A new player's 300-action run, whose score must be the one worked out here. */
export const finishing = (ticket: Ticket): Exchange => finishingAs({}, ticket);

export function finishingAs(
  { minimal, copy }: Variant,
  { runId, seed, playerId }: Ticket,
): Exchange {
  const play = surge.samplePlay(copy ? 0 : seed);
  const { score } = surge.rules.replay(seed, play);
  return {
    request: post(
      `/api/runs/${runId}/finish`,
      JSON.stringify({ name: playerId ? undefined : newName(), ...play }),
      minimal ? 'Prefer: return=minimal\r\n' : '',
    ),
    status: 201,
    check: (body) =>
      body.includes(`"verifiedScore":${score},`) &&
      body.includes(runId) &&
      (!playerId || body.includes(playerId)) &&
      body.includes(minimal ? '"playerRank":' : '"podium":[{'),
  };
}

/** Its receipt must name the length and the hash that were sent, and have a signature. */
export function checkpointing(
  runId: string,
  log: string,
  take: (receipt: string) => void,
): Exchange {
  const { length, sha256 } = checkpointOf(log);
  const claim = `${length.toString(36)}\\.${Buffer.from(sha256, 'hex').toString('base64url')}`;
  const right = new RegExp(`^\\{"receipt":"(\\w+\\.${claim}\\.[\\w-]{22})"\\}$`);
  return {
    request: Buffer.from(post(`/api/runs/${runId}/checkpoint`, JSON.stringify({ length, sha256 }))),
    status: 200,
    check(body) {
      const receipt = right.exec(body.toString('latin1'))?.[1];
      if (receipt) take(receipt);
      return receipt !== undefined;
    },
  };
}

/** A body is parsed only when it differs from the last one that was found right. */
export function topOfBoard(leastTotal: number): Exchange {
  let right = Buffer.alloc(0);
  return {
    request: Buffer.from(get('/api/scores')),
    status: 200,
    check(body) {
      if (body.equals(right)) return true;
      right = Buffer.from(body);
      const { total, scores, podium } = JSON.parse(body.toString()) as Board;
      const inOrder = scores.every(
        (row, index) => row.rank === index + 1 && row.score <= (scores[index - 1] ?? row).score,
      );
      return (
        inOrder &&
        total >= leastTotal &&
        scores.length === LIMITS.topRows &&
        podium.length === LIMITS.podiumRows
      );
    },
  };
}

export function aroundRandomPlayer(runs: number): Exchange {
  const name = seededName(randomInt(runs));
  return {
    request: get(`/api/scores/around?name=${encodeURIComponent(name)}`),
    status: 200,
    check(body) {
      const text = body.toString('latin1');
      return (
        text.includes(`"name":"${name}"`) && text.split('"rank":').length === LIMITS.aroundRows + 1
      );
    },
  };
}

/** A finish that is answered as soon as it is stored. */
export function submitting(runId: string, body: string): Exchange {
  return {
    request: post(`/api/runs/${runId}/finish`, body, 'Prefer: respond-async\r\n'),
    status: 202,
    check: (reply) => reply.includes(runId),
  };
}
