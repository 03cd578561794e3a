import { runs } from '../fixtures/surge-runs.json';
import { decodeLog } from './log';
import { rules } from './rules';
import { Session } from './session';

describe.each(runs)("the original engine's run of seed $seed over $durationMs ms", (run) => {
  const { log, durationMs, ...end } = run;

  it('verifies to the same result', () => {
    const { score, moves, merges, level, bestTile } = end;
    const parsed = rules.parse({ log, durationMs });
    expect(parsed.ok && rules.replay(run.seed, parsed.value)).toMatchObject({
      score,
      tieBreak: bestTile,
      durationMs,
      result: { moves, merges, level, bestTile },
      row: { level, bestTile, merges },
    });
  });

  it('reaches the same state when played live', () => {
    const session = new Session(run.seed);
    for (const { action, atMs } of decodeLog(log)) session.act(action, atMs);
    session.advance(durationMs);
    expect(session.state()).toMatchObject(end);
  });
});
