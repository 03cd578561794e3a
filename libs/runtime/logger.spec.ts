import { asText } from './logger';

test("the readable log keeps a user's text on its line and away from the terminal", () => {
  const line = { time: '2026-12-25T12:00:01.000Z', level: 'warn', service: 'gateway', pid: 1 };
  expect(
    asText(JSON.stringify({ ...line, msg: 'refused', status: 400, cause: 'a\nb\x1b[2J' })),
  ).toBe('12:00:01 gateway         WARN refused status=400 cause="a\\nb\\u001b[2J"\n');
});
