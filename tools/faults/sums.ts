/** Summed boards and teams in the fault run. */
import type { Client } from '#client';
import type { NewSummedBoard, SumRow } from '#contracts';
import { plainSums } from '../harness/plain-sums';
import { RETRYING } from './audit';
import type { Cast } from './cast';
import type { Evidence } from './findings';
import { game as hurdles } from './hurdles';
import { playerOf, type Ledger, type Player, type Sent } from './ledger';
import type { Visitor } from './visitor';

const TEAMS = ['Otters', 'Herons', 'Voles'];
const LASTING: NewSummedBoard[] = [
  { slug: 'every-run', game: 'surge', score: 'total' },
  { slug: 'every-track', game: hurdles.slug, score: 'best' },
  { slug: 'places', game: hurdles.slug, score: 'points', points: [25, 18, 15, 12, 10] },
  { slug: 'clans', game: 'surge', score: 'latest', by: 'team', teamBest: 3 },
];

export async function defineSums({ admin }: Client): Promise<void> {
  for (const terms of LASTING) await admin.boards.create(terms);
}

/**
 * A guest joins a team and plays. A board that is made afterwards has the run, whole or not at all,
 * and a late copy of an earlier move does not undo the last. Gives the guest, who may play on.
 */
export async function tellTeamStory(
  visitor: Visitor,
  cast: Cast,
  play: (player: Player) => Promise<Sent>,
): Promise<Player> {
  const guest = await cast.newGuest();
  const { playerId } = guest;
  const move = (team: string | null) => cast.adminCall('players/team', { playerId, team });
  const earlier = move('Left behind');
  guest.team = visitor.pick(TEAMS);
  for (const call of [earlier, move(guest.team), earlier]) await visitor.insist(call);
  const { mode, score } = await play(guest);

  const terms = { slug: playerId, game: hurdles.slug, modes: [mode], score: 'latest' };
  await visitor.insist({ ...cast.adminCall('boards', terms), expected: [201] });
  const path = `/api/scores/around?board=${playerId}&playerId=${playerId}&team=${guest.team}&size=1`;
  const { body } = await visitor.insist({ what: 'sum', path, expected: [200, 404] });
  const shown = (body.scores as SumRow[] | undefined)?.[0].score;
  visitor.ledger.expect(
    shown === score,
    'stale',
    `${guest.name} has the sum ${shown}, not ${score}`,
  );
  const removal = cast.adminCall(`boards/${playerId}`, {});
  await visitor.insist({ ...removal, what: 'delete board', method: 'DELETE', body: undefined });
  return guest;
}

/** Adds up the ordinary boards, which the audit has compared with the ledger. */
export async function wrongSums(
  client: Client,
  ledger: Ledger,
  evidence: Evidence,
): Promise<string[]> {
  const wrong: string[] = [];
  for (const terms of (await client.boards({}, RETRYING)).boards) {
    const boards = evidence.boards.filter(
      ({ game, mode }) => game === terms.game && (terms.modes?.includes(mode!) ?? true),
    );
    const field = boards.flatMap(({ run: rows }) =>
      rows.flatMap(({ id }) => {
        const [run, stored] = [ledger.runs.get(id), evidence.stored.get(id)];
        return run && stored
          ? { ...run, ...stored, player: playerOf(run), team: run.player.team }
          : [];
      }),
    );
    const due = plainSums(terms, terms.game === hurdles.slug, field).map(
      ({ owner, score }) => `${owner} ${score}`,
    );
    const shown: string[] = [];
    for await (const row of client.allScores({ board: terms.slug }, RETRYING))
      shown.push(`${row.team ?? row.playerId ?? row.name} ${row.score}`);
    const at = [...due, undefined].findIndex((line, place) => line !== shown[place]);
    if (at >= 0) wrong.push(`${terms.slug} has ${shown[at]} at ${at + 1}, not ${due[at]}`);
  }
  return wrong;
}
