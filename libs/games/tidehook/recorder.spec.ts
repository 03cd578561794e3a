import { Recorder } from './recorder';

it('leaves a stretch of ticks out of its completed log until something follows it', () => {
  const run = new Recorder(7);
  const seen = [run.completedLog()];
  run.act({ type: 'start' });
  for (const hold of [true, true, false, false]) {
    run.step(hold);
    seen.push(run.completedLog());
  }
  run.act({ type: 'endRun' });
  expect([...seen, run.completedLog()]).toEqual(['', 'S', 'S', 'SH2', 'SH2', 'SH2F2E']);
});
