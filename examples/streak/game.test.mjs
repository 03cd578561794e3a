// Run with `node --test` in this folder.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { game } from './game.mjs';

const rules = game.rules[game.rulesVersion];
const scoreOf = (seed, log) => rules.replay(seed, rules.parse({ log }).value).score;

test('each right call scores 10, until the first miss', () => {
  // With seed 7 the coin falls H, H, T, T.
  assert.equal(scoreOf(7, 'HHTT'), 40);
  assert.equal(scoreOf(7, 'HHHT'), 20);
});

test('a log with any other letter is refused', () => {
  assert.equal(rules.parse({ log: 'HX' }).code, 'invalid_log');
});
