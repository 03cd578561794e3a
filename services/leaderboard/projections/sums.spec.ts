import { setImmediate as turn } from 'node:timers/promises';
import { BOARD_LIMITS } from '#contracts';
import { plainSums } from '../../../tools/harness/plain-sums';
import { printSlice } from '../boards/kind';
import { History } from '../fixtures/history';
import { catalogue, DAY_MS, DAYS, NOW, PERIODS } from '../fixtures/plain-facts';
import { changesOf, entryNeededBy } from './fold';
import { Rankings } from './rankings';

const TEAMS = ['Otters', '"Red"', undefined];
const timeOf = (day) => new Date(DAYS[day] * DAY_MS).toISOString();

class SummedHistory extends History {
  boards = new Map();
  teams = new Map();

  append(stream, type, data, at) {
    const event = super.append(stream, type, data, at);
    if (type === 'RunSubmitted') this.teams.set(event.position, this.pick(TEAMS));
    if (data.submission) data.submission.team = this.teams.get(data.submission.position);
    return event;
  }

  /** Takes the place of an earlier board now and then. */
  define() {
    const slug = `board-${this.random.pick(6)}`;
    const [game, by] = [this.pick(['tiles', 'race', 'race']), this.pick(['player', 'team'])];
    const score = this.pick(['best', 'latest', 'points', game === 'race' ? 'best' : 'total']);
    const needsBest = game === 'race' && score !== 'points';
    const terms = {
      ...{ slug, game, score, by, rulesVersion: game === 'race' ? this.pick([1, 2]) : 1 },
      modes: game === 'race' ? this.pick([['dune', 'ice'], ['dune']]) : undefined,
      points: score === 'points' ? this.pick([[5, 3, 3, 0, 1], [2]]) : undefined,
      teamBest: by === 'team' ? this.pick([1, 2, needsBest ? 2 : undefined]) : undefined,
      ...this.pick([{}, {}, { from: timeOf(1), to: timeOf(3) }]),
    };
    const deleted = this.boards.has(slug) ? [this.append('boards', 'BoardDeleted', { slug })] : [];
    this.boards.set(slug, terms);
    return [...deleted, this.append('boards', 'BoardDefined', terms)];
  }

  sums(terms, { period, pace, country, team, players }) {
    const { game, rulesVersion, modes = [undefined], from, to } = terms;
    const field = modes
      .flatMap((mode) => this.ranked({ game, rulesVersion, mode }, { period, pace, per: 'run' }))
      .filter(({ submission: { at } }) => !from || (at >= from && at < to))
      .map((run) => ({
        ...{ ...run, mode: run.course.mode, team: this.teams.get(run.position) },
        ...{ player: run.player.key, who: run.player },
      }));
    const shows = ({ who, team: own }) =>
      (!country || who.country === country) &&
      (!players || players.includes(who.playerId)) &&
      (!team || terms.by === 'team' || own === team);
    const addUp = (how, among?) => plainSums(how, game === 'race', field, among);
    // Friends bring their teams whole.
    const theirs = ({ owner }) =>
      addUp({ ...terms, teamBest: 1 }, shows).some((each) => each.owner === owner);
    const rows = players && terms.by === 'team' ? addUp(terms).filter(theirs) : addUp(terms, shows);
    return rows.map(({ owner, score, members, runs }, n) => {
      const { name, playerId = null } = runs[0].who;
      const who = JSON.stringify(members ? { team: owner } : { name, playerId }).slice(1, -1);
      const exact = score >= 2n ** 53n || score <= -(2n ** 53n) ? `,"exactScore":"${score}"` : '';
      return `{"rank":${n + 1},${who},"score":${score}${exact}${members ? `,"members":${members}` : ''}}`;
    });
  }
}

test.each([1, 2, 3, 4, 5, 6])(
  'history %i: every summed board equals a plain sum, also boards that are built while it goes on',
  async (seed) => {
    const history = new SummedHistory(seed);
    const limits = { sliceRows: 60, movedRuns: 2, unkeptRuns: 3, waitingBoards: 1000 };
    const rankings = new Rankings(catalogue, limits);
    const [reads, entries] = [[], new Map()];
    let applying;

    for (let step = 0; step < 500; step++) {
      applying = true;
      for (const event of step % 25 === 0 ? history.define() : history.step()) {
        for (const each of changesOf(event, entries.get(entryNeededBy(event)))) {
          if (each.row.status) entries.set(each.row.position, each.row);
          await rankings.apply(each);
        }
      }
      applying = false;

      const slug = history.pick([...history.boards.keys()]);
      const period = history.pick([null, history.pick(PERIODS)]);
      const friends = history.players.flatMap(({ playerId }) => playerId ?? []).slice(1);
      const filters = [
        { pace: 'live' },
        { country: 'SE' },
        { team: 'Otters' },
        { players: friends },
      ];
      const asked = Object.assign({}, ...filters.filter(() => history.random.pick(4) === 0));
      const scope = {
        board: slug,
        window: period?.window ?? 'all',
        period: period?.name,
        ...asked,
      };
      const compare = (view) => [
        printSlice(view, 'player', 0, Infinity).map((row) => row.replace(/"globalRank":\d+,/, '')),
        history.sums(history.boards.get(slug), { period, ...asked }),
      ];
      const reading = async () =>
        (await rankings
          .find(scope, NOW)
          .value.read((view) => !applying && compare(view))
          .catch((error) => expect(error.message).toBe('this board is being built'))) ||
        turn().then(reading);
      reads.push(reading());
      await turn();
    }
    const compared = await Promise.all(reads);
    for (const [shown, plain] of compared) expect(shown).toEqual(plain);
    expect(compared.filter(([shown]) => shown.length > 1).length).toBeGreaterThan(50);
  },
);

test('a board that takes long to build is refused meanwhile, and other work gets its turns', async () => {
  const rankings = new Rankings(catalogue, { ...BOARD_LIMITS, sliceRows: 1 });
  const history = new SummedHistory(1);
  const terms = { slug: 'all', game: 'tiles', rulesVersion: 1, score: 'total', by: 'player' };
  while (history.runs.length < 100) history.step();
  history.append('boards', 'BoardDefined', terms);
  for (const each of history.events.flatMap((event) => changesOf(event)))
    await rankings.apply(each);

  const read = () =>
    rankings.find({ board: 'all', window: 'all' }, NOW).value.read(({ rows }) => rows.player.size);
  const early = read();
  // Holds the event loop for as long as a read waits.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, BOARD_LIMITS.holdMs + 50);
  await expect(early).rejects.toThrow('being built');
  await rankings.sums.built();
  expect(await read()).toBe(history.sums(terms, {}).length);
});
