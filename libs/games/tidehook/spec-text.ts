import type { Stepping } from '../game';
import { ACTION_GRAMMAR } from './actions';
import { STAGES } from './stages';

const goal = `Climb an endless sea shaft on a rope, ahead of rising water, with one button. \
Hold to catch an anchor and swing; let go to fly. The run ends when the water reaches you or you \
send endRun, and either way you keep your score. A good first policy: while attached, hold until \
releaseWouldBeClean is true and then let go; while flying, hold once body.vy is under 60.`;

const scoring = `Points are never taken away, and endRun neither adds nor costs any.

- Height: floor(bestHeight - 20).
- Clean release: one with vy > 0, a speed of 240 or more, and abs(vx) / vy within stage.cleanBand, \
ends included. It adds 1 to chain, up to 12, and then pays 25 * chain. Any other release, or a \
snapped rope, sets chain to 0. Kelp that tears counts as a release, and can be clean.
- Skip: a grab pays 75 for each anchor still in the world, spent or not, whose y is strictly \
between lastLeftY and that of the anchor caught, upward or downward.
- Skim: a grab pays 100 when y - 10 - waterY < 60.`;

const stageRows = STAGES.map(
  (stage, index) =>
    `| ${index + 1}${index === STAGES.length - 1 ? ' and up' : ''} | ${stage.cleanMin} to ${stage.cleanMax} ` +
    `| ${stage.waterSpeed} | ${stage.draughtCap} | ${stage.kelpHoldTicks} |`,
);

const rules = `Actions: {"type":"start"} is legal only while the status is waiting. \
{"type":"tick","hold":true}, the same with false, and {"type":"endRun"} are legal only while \
attached or flying. A tick is dt = 1/30 s, and nothing moves between ticks. Any other action \
changes nothing and gets ok: false with a reason.

World: y points up. The shaft spans x = 0 to 360, and you are a circle of radius 10. You begin at \
rest at (180, 20), on a rope of 60 from the ring at (180, 80), with the water at -440. A ring can \
be used again and again. A snag is spent once you leave it. Kelp tears after stage.kelpHoldTicks \
ticks of holding. A lamp's hook sways: x = restX + amplitude * wave(tick + phase, period), where \
wave(t, p) = 4 * abs((t % p) / p - 0.5) - 1. Shelves are rectangles of rock that jut from the \
walls. Anchors and shelf tops more than 240 under the water leave the world.

Target: you do not aim. The candidate is the nearest anchor that is at least 20 above you and at \
most 180 away, and is not held, spent, cooling down, or hidden by a shelf that touches the line \
from you to it. Ties go to the lower id. An anchor that you leave cools down for the next 6 \
ticks, or until you leave another.

One tick, in order, with the stage and draught of the last observation:

1. Input. Flying with hold true grabs the candidate, on a rope of its distance but at least 40; \
with no candidate nothing happens, so holding early is safe. Attached with hold false releases, \
and you keep your velocity.
2. tick goes up by 1, and lamp hooks move.
3. Forces. Let (dx, dy) run from the hook to you, and d = sqrt(dx * dx + dy * dy). The rope is \
taut if d >= ropeLength - 0.5. If so, let (tx, ty) = (-dy / d, dx / d); if vx * tx + vy * ty is 12 \
or more either way, swingDirection takes its sign; and the acceleration is (draught + 195 * \
swingDirection * tx, 195 * swingDirection * ty - 140). That pump means that hanging on builds \
speed. Slack or flying, the acceleration is (0, -140). Add acceleration * dt to the velocity, \
scale the speed down to 700 if it is more, and add velocity * dt to the position.
4. Rope. If d, measured again, is over ropeLength, let n = (dx / d, dy / d). You move to hook + n * \
ropeLength, and if out = vx * nx + vy * ny is positive the velocity loses out * n.
5. Walls. x is clamped to 10..350, and a vx that points into that wall is multiplied by -0.5.
6. Shelves. If your centre's path in this tick enters a shelf's rectangle grown by 10 on every \
side, that coordinate is set to the face that you came through, vx is multiplied by 0.8 and vy by 0.4.
7. If attached, a rope that touches a shelf snaps. Otherwise kelpTicksLeft falls by 1, and kelp \
tears at 0. Both count as leaving the anchor.
8. bestHeight rises to y. With step = waterSpeed * dt, waterY = max(waterY + step, min(waterY + 3 * \
step, bestHeight - 520)). The run is over if y - 10 <= waterY.

Stages: the stage is floor(bestHeight / 600) + 1, without end. The draught in an observation is \
draughtCap * wave(tick + 90, 360). Higher up, anchors are further apart, and snags, kelp, lamps \
and shelves appear.

| Stage | cleanBand | waterSpeed | draughtCap | kelpHoldTicks |
| --- | --- | --- | --- | --- |
${stageRows.join('\n')}`;

/** The rules in words, as `init` returns them. Each text is also valid Markdown. */
export const spec: Stepping['spec'] = { goal, scoring, rules, actionGrammar: ACTION_GRAMMAR };
