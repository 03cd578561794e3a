import { modeDecider } from './mode-decider';

test('a mode that its game has come to ship with takes a repeat, and no change', () => {
  const found = { mode: 'dune', name: 'Dune', retired: false, published: true };
  const outcomeOf = (state, command) => {
    const decision = modeDecider.decide(state, {
      game: 'g',
      mode: 'dune',
      isShipped: true,
      ...command,
    });
    return decision.ok ? decision.value : decision.code;
  };
  expect(outcomeOf({ found }, { action: 'publish', name: 'Dune' })).toEqual([]);
  expect(outcomeOf({ found }, { action: 'publish', name: 'Sand' })).toBe('conflict');
  expect(outcomeOf({ found }, { action: 'retire' })).toBe('conflict');
  expect(outcomeOf({}, { action: 'publish' })).toBe('conflict');
});
