import { Random, type Play } from '#games';

const ODD_VALUES: unknown[] = [
  null,
  true,
  0,
  -1,
  0.5,
  1e308,
  2 ** 53,
  '',
  '7',
  [],
  [null],
  [[]],
  {},
  { length: 1e9 },
  { toString: null },
];
const ODD_LOGS = [
  ...['', ' ', '\n', '\0', '\ud800', 'é', '💥', '%', '\\', '"', '__proto__', 'constructor'],
  ...['0', '-1', '1e999', 'NaN', '9'.repeat(400), 'null', '{}', '[]', '[null]', '{"'],
  '['.repeat(10_000),
  `${'a'.repeat(50_000)}!`,
];
const DAMAGED_COPIES = 40;

/** Finish bodies as a broken client or a prankster sends them. The same plays give the same list. */
export function garbageLike(plays: Play[]): Record<string, unknown>[] {
  const { log, durationMs } = plays[0] ?? { log: '', durationMs: 1000 };
  const random = new Random(1);
  const damaged = Array.from({ length: plays.length && DAMAGED_COPIES }, (_, index) =>
    damage(plays[index % plays.length].log, random),
  );
  return [
    {},
    { log, durationMs, unknown: 1 },
    ...ODD_VALUES.flatMap((value) => [
      { log: value },
      { log: value, durationMs },
      { log, durationMs: value },
      { actions: value },
    ]),
    ...[...ODD_LOGS, ...damaged].flatMap((each) => [{ log: each }, { log: each, durationMs }]),
  ];
}

/** Cuts a log short, or drops, doubles or replaces a part of it. */
function damage(log: string, random: Random): string {
  const [from, to] = [random.pick(log.length + 1), random.pick(log.length + 1)];
  const head = log.slice(0, from);
  const stray = String.fromCharCode(32 + random.pick(95));
  const ways = [
    head,
    head + log.slice(to),
    head + stray + log.slice(from + 1),
    `${log.repeat(2)}!`,
  ];
  return ways[random.pick(ways.length)];
}
