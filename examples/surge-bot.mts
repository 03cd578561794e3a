import { createClient } from 'replayboard/client';
import { surge } from 'replayboard/games';

const PACE_MS = 300;
const client = createClient(process.env.REPLAYBOARD_URL ?? 'http://127.0.0.1:3000');

/** The move that scores most at once. Down wins a tie, which keeps the top row clear. */
function choose(engine: surge.Engine): surge.Action {
  if (engine.canVent) return 'vent';
  let best = { move: 'down' as surge.Action, score: -1 };
  for (const move of ['down', 'left', 'right', 'up'] as const) {
    const trial = engine.clone();
    if (trial.act(move) && trial.score > best.score) best = { move, score: trial.score };
  }
  return best.move;
}

const ticket = await client.openRun('surge');
const recorder = new surge.Recorder(ticket.seed);
while (!recorder.finished) {
  recorder.advance(recorder.engine.elapsedMs + PACE_MS);
  recorder.act(choose(recorder.engine));
}

const run = await client.finish(ticket.runId, { name: 'Greedy', ...recorder.toPlay() });
console.log(`played ${recorder.engine.score}, verified ${run.verifiedScore}, rank ${run.rank}`);
