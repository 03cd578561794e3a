import { measure, runs } from './fixtures/goldens';

// A failure here means that stored runs would score differently. Add a rules version instead.
it.each(runs)('rules version 1 of $game plays seed $seed as it always has', (run) => {
  expect(measure(run)).toEqual({ score: run.score, hash: run.hash });
});
