// Run with `node --test` in this folder.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Recorder } from 'replayboard/kit';
import { game } from './game.mjs';

const rules = game.rules[game.rulesVersion];

test('the server gives a run the score that its player saw', () => {
  const run = new Recorder(game, { seed: 7 });
  while (!run.over) {
    const star = run.state.things.find(({ isStar }) => isStar);
    run.step({ steer: star && star.x - 240, shield: true });
  }
  assert.ok(run.score > 0);
  assert.equal(rules.replay(7, run.toPlay()).score, run.score);
});

test('a log that no recorder wrote is refused', () => {
  assert.equal(rules.parse({ log: 'cheat' }).code, 'invalid_log');
});
