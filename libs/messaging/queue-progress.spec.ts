import { QueueProgress } from './queue-progress';

const WORK_MS = 5;

/** Each look is [time, last, delivered], at a queue that is not empty. */
function after(...looks) {
  const progress = new QueueProgress(WORK_MS);
  for (const [now, last, delivered] of looks) progress.note(now, { messages: 1, last, delivered });
  return progress;
}

test('an empty queue has cleared everything', () => {
  const progress = after([0, 10, 0]);
  progress.note(1, { messages: 0, last: 10, delivered: 10 });
  expect(progress.clearedAt).toBe(1);
});

test('a queue that nobody pulls from clears nothing, however long it waits', () => {
  expect(after([0, 10, 0], [100, 20, 0], [1000, 20, 0]).clearedAt).toBe(-Infinity);
});

test('messages that a verifier has only just taken are not cleared, however old they are', () => {
  expect(after([0, 10, 0], [100, 10, 10], [104, 10, 10]).clearedAt).toBe(-Infinity);
  expect(after([0, 10, 0], [100, 10, 10], [105, 10, 10]).clearedAt).toBe(100);
});

test('a queue that is never short still clears its past', () => {
  const looks = Array.from({ length: 100 }, (_, now) => [now, 1000 + 50 * now, 50 * now]);
  const waitInQueue = 1000 / 50;
  expect(after(...looks).clearedAt).toBe(99 - waitInQueue - WORK_MS);
});

test('a wiped store does not have to count up to its old numbers first', () => {
  expect(after([0, 9000, 8000], [1, 5, 0], [2, 50, 5], [7, 90, 20]).clearedAt).toBe(1);
});
