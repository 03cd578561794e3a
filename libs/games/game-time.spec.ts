import { surge, tidehook } from '.';

test('Surge’s game time is that of a prefix’s last action', () => {
  const actions = surge.decodeLog(surge.game.bots[0].play(3, { maxActions: 60 }).log);
  const entries = actions.map(({ atMs }, index) => ({
    length: surge.encodeLog(actions.slice(0, index + 1)).length,
    atMs,
  }));
  const log = surge.encodeLog(actions);
  expect([...surge.rules.timeline(log)]).toEqual(entries);
  for (const { length, atMs } of [{ length: 0, atMs: 0 }, ...entries]) {
    expect(surge.rules.gameTimeMs(log.slice(0, length))).toBe(atMs);
  }
});

test.each([
  ['', 0],
  ['S', 0],
  ['SHu', 1000],
  ['SHuF1E', 1033],
  ['FzzSHu', 1000],
])('Tidehook’s game time after %j is %d ms', (prefix, ms) => {
  expect(tidehook.rules.gameTimeMs(prefix)).toBe(ms);
});
