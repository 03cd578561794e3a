import { findGame, findRules, GAMES } from './registry';

it('finds games and rules by name and version', () => {
  expect(GAMES.map((game) => game.slug)).toEqual(['surge', 'tidehook']);
  expect(findRules('tidehook', 1)).toBe(findGame('tidehook').rules[1]);
  expect([findGame('chess'), findRules('surge', 2)]).toEqual([undefined, undefined]);
});

describe.each(GAMES)('$name', (game) => {
  const rules = game.rules[game.rulesVersion];

  it.each(game.bots)('takes the play of the $name bot as canonical, and fills a row', (bot) => {
    const play = bot.play(7, { maxActions: 100 });
    expect(bot.play(7, { maxActions: 100 })).toEqual(play);
    expect(rules.parse({ ...play })).toEqual({ ok: true, value: play });

    const { score, tieBreak, durationMs, result, row } = rules.replay(7, play);
    expect(Object.keys(row)).toEqual(game.rowFields);
    expect(score).toBeGreaterThan(0);
    const numbers = [score, tieBreak, durationMs, ...Object.values({ ...result, ...row })];
    expect(numbers.filter((value) => !Number.isSafeInteger(value))).toEqual([]);
  });

  it('lists its bots weakest first', () => {
    const [weak, strong] = game.bots.map((bot) =>
      [1, 2, 3].reduce((sum, seed) => sum + rules.replay(seed, bot.play(seed)).score, 0),
    );
    expect(strong).toBeGreaterThan(2 * weak);
  });

  it('keeps a reason short and well formed, whatever was sent', () => {
    const noise = '\ud800\0'.repeat(50_000);
    const bodies = [{ [noise]: 1 }, { log: noise, durationMs: 0 }, { actions: [{ type: noise }] }];
    for (const fields of [...bodies, { log: 'z'.repeat(100_000), durationMs: 0 }]) {
      const { reason } = rules.parse(fields);
      expect(reason.length).toBeLessThan(400);
      expect(reason.isWellFormed() && !reason.includes('\0')).toBe(true);
    }
  });
});
