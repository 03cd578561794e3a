import fc from 'fast-check';
import { Ladder } from './ladder';

const player = fc.constantFrom('a', 'b', 'c', 'd');
const score = fc.constantFrom(0, 1, 2, 3, 2 ** 31, Number.MAX_SAFE_INTEGER);
const step = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({
      do: fc.constant('add'),
      player,
      score,
      tieBreak: fc.nat(1),
      day: fc.nat(3),
    }),
  },
  fc.record({ do: fc.constant('replace'), run: fc.nat(), score, tieBreak: fc.nat(1) }),
  fc.record({ do: fc.constant('disqualify'), run: fc.nat() }),
  fc.record({ do: fc.constant('ban'), player }),
  fc.record({ do: fc.constant('look'), from: fc.nat(3), length: fc.integer({ min: 1, max: 3 }) }),
);

const toggle = (set, member) => set.delete(member) || set.add(member);

test('after any runs, verdicts and moderation, every board equals a plain sort', () => {
  const property = fc.property(fc.array(step, { maxLength: 60, size: 'max' }), (steps) => {
    const exclusions = { banned: new Set(), disqualified: new Set() };
    const ladder = new Ladder(exclusions);
    const runs = [];

    const look = (days) => {
      const sorted = runs
        .filter((run) => run.score > 0 && (!days || (run.day >= days.from && run.day < days.to)))
        .filter(
          (run) => !exclusions.banned.has(run.player) && !exclusions.disqualified.has(run.position),
        )
        .sort((a, b) => b.score - a.score || b.tieBreak - a.tieBreak || a.position - b.position);
      const bests = sorted.filter(
        (run) => run === sorted.find((other) => other.player === run.player),
      );
      const board = ladder.board(days);
      const shown = (index) => index.slice(0, Infinity).map((slot) => ladder.table.position[slot]);
      expect(shown(board.run)).toEqual(sorted.map((run) => run.position));
      expect(shown(board.player)).toEqual(bests.map((run) => run.position));
    };

    for (const each of steps) {
      const run = runs[each.run % runs.length];
      if (each.do === 'add') {
        const listing = { runId: '', name: '', at: each.day * 86_400_000, details: '{"a":1}' };
        runs.push({ ...each, ...listing, position: runs.length + 1 });
        ladder.add(runs.at(-1));
      } else if (each.do === 'ban') {
        toggle(exclusions.banned, each.player);
        ladder.review(each.player);
      } else if (each.do === 'look') {
        look({ from: each.from, to: each.from + each.length });
      } else if (run && each.do === 'replace') {
        ladder.replace(Object.assign(run, { score: each.score, tieBreak: each.tieBreak }));
      } else if (run) {
        toggle(exclusions.disqualified, run.position);
        ladder.review(run.player);
      }
      look(null);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 100 });
});

test('a bulk load gives the same boards as adding the runs one by one', async () => {
  const runs = fc
    .sample(fc.record({ player, score, tieBreak: fc.nat(1) }), { seed: 8, numRuns: 2501 })
    .map((run, n) => ({
      ...run,
      position: (n * 7) % 2501,
      ...{ runId: '0'.repeat(36), name: String(n), at: 0, details: '{"a":1}' },
    }));
  const exclusions = { banned: new Set(['d']), disqualified: new Set([14, 21]) };
  const [added, loaded] = [new Ladder(exclusions), new Ladder(exclusions)];
  for (const run of runs) {
    added.add(run);
    loaded.stage(run);
  }
  await loaded.listStaged();
  for (const per of ['run', 'player']) {
    expect(loaded.allTime[per].size).toBeGreaterThan(0);
    expect(loaded.print(loaded.allTime[per], 0, Infinity)).toBe(
      added.print(added.allTime[per], 0, Infinity),
    );
  }
});
