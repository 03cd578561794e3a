import { createHash } from 'node:crypto';
import { createClient, sha256Hex } from '#client';

const sha256 = (text) => createHash('sha256').update(text).digest('hex');

test('sha256Hex agrees with Node across block boundaries, and beyond ASCII', () => {
  const texts = Array.from({ length: 200 }, (_, length) => 'x'.repeat(length));
  texts.push('Åsa 🎣', 'L12R'.repeat(50_000));
  expect(texts.map(sha256Hex)).toEqual(texts.map(sha256));
});

describe('a live run', () => {
  beforeEach(() => jest.useFakeTimers());
  afterEach(() => jest.useRealTimers());

  const signs = async ({ length }) => Response.json({ receipt: `at ${length}` });
  const fails = () => Promise.reject(new TypeError('fetch failed'));
  const refuses = async () => Response.json({}, { status: 429 });
  const dawdles = (body) => new Promise((resolve) => setTimeout(() => resolve(signs(body)), 4650));
  const hangs = (_body, signal) =>
    new Promise((_, reject) => signal.addEventListener('abort', () => reject(new Error('ended'))));

  /** Its log grows by a character a second. Each checkpoint gets the next of these answers. */
  function playing(...answers) {
    const sent = [];
    const fetch = (url, { body, signal }) => {
      sent.push({ url, body: JSON.parse(body), signal });
      return (answers.shift() ?? signs)(JSON.parse(body), signal);
    };
    const start = Date.now();
    const log = () => 'x'.repeat((Date.now() - start) / 1000);
    return { sent, live: createClient('http://127.0.0.1', { fetch }).live('id', log) };
  }

  test('sends the log so far every five seconds, and nothing once stopped', async () => {
    const { sent, live } = playing();
    await jest.advanceTimersByTimeAsync(12_000);
    expect(await live.stop()).toEqual(['at 5', 'at 10']);
    expect(sent[0]).toMatchObject({
      url: 'http://127.0.0.1/api/runs/id/checkpoint',
      body: { length: 5, sha256: sha256('xxxxx') },
    });
    await jest.advanceTimersByTimeAsync(60_000);
    expect(sent).toHaveLength(2);
  });

  test('goes on in time after checkpoints that fail, are refused or hang', async () => {
    const { sent, live } = playing(fails, refuses, hangs);
    await jest.advanceTimersByTimeAsync(20_000);
    expect(sent.map(({ body }) => body.length)).toEqual([5, 10, 15, 20]);
    expect(sent[2].signal.aborted).toBe(true);
    expect(await live.stop()).toEqual(['at 20']);
  });

  test.each([
    ['that is too short for one', 3000, [], ['at 3']],
    ['whose last was lost', 12_000, [signs, fails], ['at 5', 'at 12']],
  ])('ends a run %s with one more checkpoint', async (_, ms, answers, receipts) => {
    const { live } = playing(...answers);
    await jest.advanceTimersByTimeAsync(ms);
    expect(await Promise.all([live.stop(), live.stop()])).toEqual([receipts, receipts]);
  });

  test('leaves out a late receipt that no timely one follows', async () => {
    const { live } = playing(signs, dawdles, fails);
    await jest.advanceTimersByTimeAsync(14_900);
    expect(await live.stop()).toEqual(['at 5']);
  });

  test('tells of a pause only if the game goes on', async () => {
    const [ended, resumed] = [playing().live, playing().live];
    await jest.advanceTimersByTimeAsync(7000);
    [ended, resumed].forEach((live) => live.pause());
    await jest.advanceTimersByTimeAsync(60_000);
    expect(await ended.stop()).toEqual(['at 5', 'at 7']);
    resumed.resume();
    await jest.advanceTimersByTimeAsync(5000);
    expect(await resumed.stop()).toEqual(['at 5', 'at 7', 'at 67', 'at 72']);
  });

  test('gives up on a last checkpoint that hangs, and keeps the receipts that it has', async () => {
    const { live } = playing(signs, hangs, hangs);
    await jest.advanceTimersByTimeAsync(11_000);
    let receipts;
    void live.stop().then((given) => (receipts = given));
    await jest.advanceTimersByTimeAsync(2500);
    expect(receipts).toEqual(['at 5']);
  });

  test('sends nothing after it is cancelled', async () => {
    const { sent, live } = playing();
    live.cancel();
    await jest.advanceTimersByTimeAsync(60_000);
    expect([await live.stop(), sent]).toEqual([[], []]);
  });
});
