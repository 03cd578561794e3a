import { UploadBudget } from './upload-budget';

function sender() {
  return {
    state: 'flowing',
    pause() {
      this.state = 'paused';
    },
    resume() {
      this.state = 'flowing';
    },
    evict() {
      this.state = 'evicted';
    },
  };
}

let budget, a, b, c;
const states = () => [a.state, b.state, c.state];

beforeEach(() => {
  jest.useFakeTimers();
  budget = new UploadBudget({ heldBytes: 100, freeBytes: 10, turns: 1, turnMs: 250 });
  [a, b, c] = [sender(), sender(), sender()];
});
afterEach(() => jest.useRealTimers());

test('a large body waits until the one before it has been parsed, and a small one never waits', () => {
  budget.received(a, 20);
  budget.received(b, 20);
  budget.received(c, 10);
  budget.completed(a);
  jest.advanceTimersByTime(1000);
  expect(states()).toEqual(['flowing', 'paused', 'flowing']);
  budget.release(a);
  expect(b.state).toBe('flowing');
});

test('a slow sender loses its turn and goes on without one', () => {
  for (const each of [a, b, c]) budget.received(each, 20);
  jest.advanceTimersByTime(250);
  budget.received(a, 20);
  expect(states()).toEqual(['flowing', 'flowing', 'paused']);
});

test('one that leaves while waiting takes no turn', () => {
  for (const each of [a, b, c]) budget.received(each, 20);
  budget.release(b);
  budget.release(a);
  expect(c.state).toBe('flowing');
});

test('when memory runs out, the oldest unfinished upload goes', () => {
  budget.received(a, 10);
  budget.completed(a);
  budget.received(b, 85);
  budget.received(c, 10);
  expect(states()).toEqual(['flowing', 'evicted', 'flowing']);
  budget.received(c, 80);
  expect(c.state).toBe('flowing');
});
