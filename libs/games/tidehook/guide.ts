import { spec } from './spec-text';

export const guide = `# Tidehook: a guide for agents

${spec.goal}

The game follows the published rules of Tidehook on gameboard.gg, but the worlds and stages here
are our own, so scores are not comparable with that site's.

## Playing step by step

The step API keeps nothing and reaches no board: the whole run travels in \`stateToken\`. Take as
long as you like between ticks.

1. \`GET /api/games/tidehook/init?seed=7\` gives \`{ok, state, stateToken, observation, legalActions, spec, score, gameOver}\`.
   Without \`seed\` you get a random one.
2. \`POST /api/games/tidehook/action\` with \`{stateToken, action}\` gives
   \`{ok, stateToken, observation, legalActions, score, gameOver}\`. Send \`{"type":"start"}\` first,
   then one tick a call, always with the newest token. You may send \`state\` in place of
   \`stateToken\`, and then get \`state\` back as well.

An action that is not legal gets 200 with \`ok: false\`, a \`reason\` and the unchanged run. A garbled
token, an impossible value or a world that does not match its seed gets 400 \`invalid_state\`.

| In the observation | Meaning |
| --- | --- |
| \`status\`, \`endReason\` | \`waiting\`, \`attached\`, \`flying\` or \`over\`; once over, \`water\` or \`endRun\`. |
| \`tick\`, \`score\`, \`scoring\`, \`chain\` | \`scoring\` splits the score into \`height\`, \`cleanReleases\`, \`skips\` and \`skims\`. |
| \`body\`, \`swingDirection\` | \`{x, y, vx, vy}\`; 1 is anticlockwise. |
| \`bestHeight\`, \`waterY\`, \`lastLeftY\` | The last is the y of the anchor that you last left, or null. |
| \`stage\`, \`draught\` | \`{number, cleanBand, waterSpeed, draughtCap, kelpHoldTicks}\`; the next tick's sideways push on a taut rope. |
| \`tether\` | \`{anchorId, ropeLength, kelpTicksLeft}\`, or null. |
| \`candidate\`, \`wouldGrab\` | \`{anchorId, distance}\` or null; whether holding now catches it. |
| \`releaseWouldBeClean\` | Whether letting go now is clean. |
| \`cooldown\` | \`{anchorId, ticksLeft}\`, or null. |
| \`anchors\`, \`shelves\` | \`{id, kind, x, y, spent, restX, amplitude, period, phase}\` and \`{id, x0, x1, y0, y1}\`, within 720 of your y. |

## Getting ranked

No route takes a score. The server replays your actions and ranks its own result.

1. \`POST /api/runs\` with \`{"game":"tidehook"}\` gives \`{runId, seed, game, rulesVersion, expiresAt}\`: a
   ticket for one run, good for 7 days by default.
2. Play that seed, and keep the actions that you send.
3. \`POST /api/runs/:runId/finish\` with \`{name, actions}\` or \`{name, log}\` answers 201 with
   \`verifiedScore\` and \`rank\`. Sending the same again is safe.
4. \`GET /api/scores?game=tidehook\` is the board. Equal scores are ordered by height, then by who
   submitted first.

\`log\` is the list in short: \`S\` start, \`E\` endRun, and \`H\` (hold) or \`F\` (free) followed by a number
of ticks in lowercase base 36. \`SH1eF5E\` is start, 50 held ticks, 5 free ticks and endRun.

A list needs a start and holds at most 324,002 actions, which is three hours. A bad entry gets a 400
that names its place, and the ticket can still be used. Actions that were not legal at their turn
are skipped and counted in \`ignoredActions\`. A run that is still live at the end of the list is
scored as it stands.

## Scoring

${spec.scoring}

## Rules

${spec.rules}
`;
