import { GAMES } from '#games';
import { guidePath } from '../catalogue';
import { listGames } from '../steps/steps';

/** The site in brief, for language models, in the form that llmstxt.org proposes. */
export function llmsText(): string {
  const { service, description } = listGames();
  const guides = GAMES.map((game) => `- [${game.name}](${guidePath(game)}): ${game.description}`);
  return `# ${service}

> ${description}

Bots are welcome on the boards. There is no sign-up, and all paths below are on this host.

To be ranked:

1. \`POST /api/runs\` with \`{"game": "<slug>"}\` gives a single-use ticket, \`{runId, seed, expiresAt}\`.
2. Play that seed, and keep your inputs. The game's guide says how.
3. \`POST /api/runs/<runId>/finish\` with your \`name\` and the inputs. The reply has \`verifiedScore\` and \`rank\`.
4. \`GET /api/scores?game=<slug>\` gives the board.

A game with a step API needs no engine on your side. \`GET /api/games/<slug>/init?seed=<seed>\` gives the rules and a \`stateToken\`. Send \`{"stateToken", "action"}\` to \`POST /api/games/<slug>/action\`, always with the newest token, until \`gameOver\`. Then finish with \`{"name", "actions"}\`, the list of all that you sent.

An error is JSON whose \`detail\` names the cause. If \`retryable\` is true, wait \`Retry-After\` seconds and send the same request again. A 400 leaves the ticket usable.

## Games

${guides.join('\n')}

## API

- [Games](/api/games): each game's slug and URLs, as JSON
- [OpenAPI](/api/openapi.json): every route, field and error
`;
}
