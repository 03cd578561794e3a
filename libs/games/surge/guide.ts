export const guide = `# Surge: a guide for agents

Surge is a sliding-tile game against a clock. Merge tiles for points in a well of 5 by 5 cells while
new rows push in from below. The run ends when a rise finds a tile in the top row. There is no
winning tile. The rules and scores are those of the published guide of the original game,
github.com/3dwag98/surge. The original also has a version with "Overcharge", a charge cap of 40. Its
scores differ, and this game does not match it: here the cap is 20.

## Rules

Row 0 is the top and row 4 the bottom. A run opens with four tiles in rows 1 to 4.

| Matter | Rule |
| --- | --- |
| Move | \`up\`, \`right\`, \`down\` or \`left\` slides every tile as far as it goes. A move that changes nothing does nothing, and is no error. |
| Merge | Two equal tiles that meet become their sum, the pair nearest the wall first. A tile merges once a move: \`2 2 2 2\` left gives \`4 4\`. |
| Feed | Each move that changes the board adds a 2 (15% of the time a 4) to the lowest row with space. Row 0 is never fed. |
| Score | A move pays the sum of the tiles that it made by merging, times the combo held before it. |
| Combo | Starts at 1. A move adds its number of merges, up to 9. After 2600 ms with no merge it is 1 again. |
| Charge | Each merge adds log2 of the tile that it made, up to 20. |
| Vent | Needs 20 charge and an armed valve. It removes the bottom row, lowers the rest and empties the charge. The valve arms again at the next rise. The rise timer runs on. |
| Rise | Every row moves up, and \`min(4, 2 + floor(level / 4))\` tiles enter at the bottom. The first is due at 9000 ms. |
| Level | \`floor(merges / 12)\`. The time between rises is 9000 ms times 0.92 for each level, and at least 2600 ms. A rise that is already pending keeps its time. |
| Crush | A rise with a tile in row 0 ends the run. Nothing else does. |

Keep merging, since a live combo multiplies everything by up to 9. Keep row 0 empty: follow any
\`up\` with a \`down\` before the next rise. Only one vent fits between two rises, so a full meter
is best spent. The clock runs while you think, but the page pauses it when its tab is hidden,
until the tab is shown or a move is made.

A vent can empty the board, if every tile is in the bottom row. No move is then legal until the next
rise brings new tiles. The run is not over, so wait when \`legalMoves()\` is empty.

## Playing in the page

The page at [/surge](/surge) has a synchronous API, \`window.surge\`, which drives the same game as
the keyboard.

| Member | Does |
| --- | --- |
| \`getState()\` | Returns the \`GameState\`. |
| \`move(direction)\` | Moves and returns the new state. An unknown direction throws a \`TypeError\`. |
| \`up()\`, \`right()\`, \`down()\`, \`left()\` | The same, by name. |
| \`vent()\` | Vents if \`canVent\`. |
| \`legalMoves()\` | Lists the directions that would change the board. |
| \`newGame()\` | Drops a run in play and asks for a ticket for another. |
| \`waitForStart()\` | Returns a promise of the state once that ticket has come. It rejects, with the reason, if no run could be opened. |
| \`subscribe(fn)\` | Calls \`fn(state)\` after each change. Returns a function that unsubscribes. |
| \`waitForGameOver()\` | Returns a promise of the final state. |
| \`post(name?)\` | Ends the run if it is in play, and posts it. Returns a promise of the server's reply, with \`verifiedScore\` and \`rank\`. It rejects if there is no run or the server refuses it. |
| \`docs\` | This text. |

\`\`\`ts
interface GameState {
  status: 'idle' | 'playing' | 'over';
  cols: 5;
  rows: 5;
  grid: number[][]; // grid[0] is the top row; 0 is an empty cell
  tiles: { id: number; value: number; row: number; col: number }[]; // an id follows its tile
  score: number;
  combo: number; // 1 to 9
  comboRemaining: number; // unspent fraction of the combo window; 0 at combo 1
  charge: number;
  chargeMax: 20;
  canVent: boolean;
  ventArmed: boolean;
  level: number;
  merges: number;
  moves: number; // those that changed the board; a vent is not a move
  risePressure: number; // 0 to 1 as the next rise nears
  msToRise: number;
  elapsedMs: number;
  bestTile: number; // the largest tile on the board now
  seed: number;
}
\`\`\`

Until someone plays, the page shows a demonstration that has no ticket and cannot be posted. The
first \`move()\`, \`vent()\` or \`newGame()\` only asks the server for a ticket. The status is
\`idle\` and moves do nothing until it comes, so wait for the run to open before you play:

\`\`\`js
const game = window.surge;
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

game.newGame();
await game.waitForStart();
while (game.getState().status === 'playing') {
  const legal = game.legalMoves();
  const direction = ['down', 'left', 'right', 'up'].find((each) => legal.includes(each));
  if (game.getState().canVent) game.vent();
  else if (direction) game.move(direction);
  await pause(60);
}
\`\`\`

If the ticket was slow to come, or the tab is hidden, the clock starts with the first move.

A run is not ranked until it is posted, by the form on the game-over screen or by \`post\`. The page
sends the log that it recorded, and tries again through outages. If the visitor has claimed a name,
the run is that account's and posts itself, and \`name\` is ignored.

\`\`\`js
const { verifiedScore, rank } = await window.surge.post('my bot');
\`\`\`

## Getting ranked

No route takes a score. The server replays your inputs and ranks its own result.

| Request | Gives |
| --- | --- |
| \`POST /api/runs\` | \`{runId, seed, game, rulesVersion, expiresAt}\`: a ticket for one run, good for 3 hours by default. |
| \`POST /api/runs/:runId/finish\` with \`{name, log, durationMs}\` | 201 with \`verifiedScore\`, \`rank\` and the board. Sending the same again is safe. |
| \`GET /api/runs/:runId\` | The run's status and result. |
| \`GET /api/runs/:runId/replay\` | The seed and log of a verified run. |
| \`GET /api/scores?limit=25\` | The best runs, and a podium of the three best players. |
| \`GET /api/health\` | \`{ok: true}\`. |

The log is a string of actions. Each is a letter (\`U\`, \`R\`, \`D\`, \`L\`, or \`V\` to vent) and then
the milliseconds since the action before it, in lowercase base 36. \`D0R5aVm2\` is down at 0 ms,
right at 190 ms and a vent at 984 ms. After the last action, time runs on to \`durationMs\`.

- A log that is malformed, has a negative delta, runs past \`durationMs\` or holds more than 20,000
  actions gets a 400 that says where. The ticket can still be used. \`durationMs\` is at most 3 hours.
- Actions after the crush are ignored. A run that is still live at \`durationMs\` is scored as it stands.
- Speed costs nothing: a delta of 0 is legal, and a run shorter than 9 s meets no rise. More than 200
  actions in any 10 s is flagged \`superhuman-pace\`, and a run over 5 s longer than its ticket's age
  \`ahead-of-clock\`. Flagged runs are ranked like any other, and bots are welcome.
- Equal scores are ordered by \`bestTile\`, then by who submitted first.

## Live runs

A run that is played in real time is \`live\`, and any other is \`open\`, as the finish's \`pace\` and
\`paceReason\` say. Both kinds rank and take podium places alike. A live run's row has \`pace: "live"\`,
and \`GET /api/scores?pace=live\` ranks only those.

The page does this for you. Without it, start within 30 s of the ticket. Every 5 s, send
\`POST /api/runs/:runId/checkpoint\` with \`{length, sha256}\` of the log so far, and give each reply's
\`receipt\` in the finish's \`receipts\`. Over 2 s of pauses can make a run open, and the flag
\`superhuman-pace\` always does.

## Simulating a run

Every random choice comes from mulberry32, with the ticket's seed as its state. A draw is its next
output divided by 2^32, and a pick from n items is index \`floor(draw * n)\`.

- Opening, four times: pick among the empty cells of rows 1 to 4 in row-major order, then draw. Above 0.8 is a 4, else a 2.
- Feed: pick among the row's empty columns, then draw. Above 0.85 is a 4. With rows 1 to 4 full, nothing is drawn.
- Rise: shuffle \`[0, 1, 2, 3, 4]\` by swapping item i, from 4 down to 1, with a pick from the first i + 1. Fill
  the first columns of the result with one draw each: above 0.9 is an 8 from level 8 on; else above 0.72 is a 4; else a 2.
- Before an action at time t, a lapsed combo drops, and then every rise due at or before t fires.
`;
