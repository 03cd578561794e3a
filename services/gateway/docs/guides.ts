/** The texts that tell people and language models how to play. */
import { GATEWAY_LIMITS, LIVE_LIMITS, type GameList } from '#contracts';
import type { Game } from '#games';
import { guidePath } from '../routes/games/game-list';

type Listed = Pick<Game, 'slug' | 'name' | 'description' | 'modes' | 'lowerIsBetter'>;

/** The site in brief, in the form that llmstxt.org proposes. */
export function llmsText(
  { service, description, accounts, games }: GameList,
  publicUrl = '',
): string {
  const signUp = accounts.required
    ? 'A ticket needs a player’s token, sent as `Authorization: Bearer <token>`.'
    : 'No sign-up is needed.';
  const guests = accounts.guests
    ? ' `POST /api/players` with `{"name"}` claims a name and gives a token that binds tickets to it.'
    : '';
  return `# ${service}

> ${description}

Bots are welcome on the boards. ${signUp}${guests} All paths below are ${publicUrl ? `under ${publicUrl}` : 'on this host'}.

To be ranked:

1. \`POST /api/runs\` with \`{"game": "<slug>"}\` gives a single-use ticket, \`{runId, seed, expiresAt}\`. A game with modes also needs \`"mode"\`, here and on its boards.
2. Play that seed, and keep your inputs. The game's guide says how.
3. \`POST /api/runs/<runId>/finish\` with your \`name\` and the inputs. The reply has \`verifiedScore\` and \`rank\`.
4. \`GET /api/scores?game=<slug>\` gives the board, and \`GET /api/podiums?game=<slug>\` each day’s best three.

A game with a step API needs no engine on your side. \`GET /api/games/<slug>/init?seed=<seed>\` gives the rules and a \`stateToken\`. Send \`{"stateToken", "action"}\` to \`POST /api/games/<slug>/action\`, always with the newest token, until \`gameOver\`. Then finish with \`{"name", "actions"}\`, the list of all that you sent.

\`GET /api/competitions\` lists the daily challenges and tournaments. Enter an open one with \`{"competition": "<slug>"}\` in step 1, and a player’s token if it limits \`attempts\`. An \`Idempotency-Key\` header makes a retry give the same ticket. Its board is \`GET /api/scores?competition=<slug>\`.

A run that is played in real time can also be on the \`pace=live\` boards, if /api/games says that its game is \`live\`. Start within ${LIVE_LIMITS.startMs / 1000} s of the ticket. Every ${LIVE_LIMITS.checkpointMs / 1000} s, \`POST /api/runs/<runId>/checkpoint\` with \`{"length", "sha256"}\` of the completed entries of your log, and send each reply’s \`receipt\` in the finish’s \`receipts\`.

An error is JSON whose \`detail\` names the cause. If \`retryable\` is true, wait \`Retry-After\` seconds and send the same request again. A 400 leaves the ticket usable.

## Games

${gameLines(games)}

## API

- [Games](/api/games): each game's slug, modes and URLs, as JSON
- [OpenAPI](/api/openapi.json): every route, field and error
- [AsyncAPI](/api/asyncapi.json): the events of the feed and of webhooks
`;
}

/** A Markdown list. */
export function gameLines(games: readonly Listed[], publicUrl = ''): string {
  const line = (game: Listed): string =>
    `- [${game.name}](${publicUrl}${guidePath(game)}): \`${game.slug}\`. ${summary(game)}`;
  return games.map(line).join('\n');
}

/** For a game that brings no guide of its own. */
export function plainGuide(game: Game): string {
  const [mode] = game.modes ?? [];
  const course = { game: game.slug, ...(mode !== undefined && { mode }) };
  return `# ${game.name}

${summary(game)} ${game.goal}

This game has no guide to its rules or its log; its own client plays it. The current rules version is ${game.rulesVersion}.

1. \`POST /api/runs\` with \`${JSON.stringify(course)}\` gives a ticket with a \`runId\` and a \`seed\`.
2. Play that seed, and record the inputs.
3. \`POST /api/runs/<runId>/finish\` with a \`name\` and the inputs, usually as \`log\`.
4. \`GET /api/scores?${new URLSearchParams(course).toString()}\` gives the board.
`;
}

function summary({ description, lowerIsBetter, modes = [] }: Listed): string {
  const named = modes.slice(0, GATEWAY_LIMITS.namedModes).map((mode) => `\`${mode}\``);
  if (modes.length > named.length)
    named.push(`and ${modes.length - named.length} more in /api/games`);
  const order = lowerIsBetter && 'The lowest score ranks first.';
  const modeList = named.length > 0 && `Modes: ${named.join(', ')}.`;
  return [description, order, modeList].filter(Boolean).join(' ');
}
