/** Spells out what follows from each route's `Endpoint`, parameters and body. */
import { getSchemaPath, type OpenAPIObject } from '@nestjs/swagger';
import type { AdminRole, ErrorCode } from '#contracts';
import type { Game } from '#games';
import { isAdminRule } from '../admission/access';
import { ROUTE, type Route, type Success } from '../admission/endpoint';
import { SIGN_IN, type SignInRule } from '../auth/player.guard';
import { canStep } from '../routes/games/game-list';
import { errorResponses, type Responses } from './error-responses';
import { finishExamples } from './examples';
import { replyHeaders } from './reply-headers';

type Schema = {
  $ref?: string;
  enum?: string[];
  default?: unknown;
  required?: string[];
  properties?: Record<string, Schema>;
};

/** As much of an operation as is changed here. */
interface Operation {
  operationId: string;
  [ROUTE]?: Route;
  [SIGN_IN]?: SignInRule;
  parameters: { name: string; in: string; schema: Schema; 'x-enum'?: string[] }[];
  requestBody?: {
    required: boolean;
    content: Record<string, { schema: Schema; examples?: object }>;
  };
  description?: string;
  security?: object[];
  'x-role'?: AdminRole;
  responses: Responses;
}

const PATH_PARAMETERS: Record<string, string> = {
  id: 'The run’s id.',
  bulkId: 'The `id` in the bulk act’s receipt.',
  game: 'The game’s slug.',
  mode: 'The mode, percent-encoded.',
  slug: 'The competition’s slug.',
  board: 'The summed board’s slug.',
  webhookId: 'The webhook’s id.',
  deliveryId: 'The delivery’s id.',
};

/** Returns the error responses that the operations now refer to. */
export function completeOperations(document: OpenAPIObject, games: readonly Game[]): Responses {
  const schemas = document.components?.schemas as Record<string, Schema>;
  const shared: Responses = {};
  for (const [path, methods] of Object.entries(document.paths)) {
    for (const operation of Object.values(methods) as Operation[]) {
      const { [ROUTE]: route, [SIGN_IN]: signIn } = operation as Required<Operation>;
      const playable = route.access === 'steps' ? games.filter(canStep) : games;
      const slugs = playable.map(({ slug }) => slug);
      describeParameters(operation, path, slugs);
      describeBody(operation, schemas, slugs);
      operation.security = securityOf(route, signIn);
      if (isAdminRule(route.access)) describeRole(operation, route.access, route);
      const successes = Object.entries(route.replies).map(([status, reply]) => [
        status,
        successResponse(reply, route),
      ]);
      const errors = errorResponses(errorsOf(operation, route), shared);
      operation.responses = { ...Object.fromEntries(successes), ...errors };
      delete operation[ROUTE];
      delete operation[SIGN_IN];
    }
  }
  return shared;
}

function describeParameters(operation: Operation, path: string, slugs: string[]): void {
  const inPath: Operation['parameters'] = Array.from(path.matchAll(/{(\w+)}/g), ([, name]) => ({
    name,
    in: 'path',
    required: true,
    description: PATH_PARAMETERS[name],
    schema: { type: 'string', ...(/id$/i.test(name) && { format: 'uuid' }) } as Schema,
  }));
  operation.parameters = [...inPath, ...operation.parameters.filter((each) => each.in !== 'path')];
  for (const parameter of operation.parameters) {
    parameter.schema.enum ??= parameter.name === 'game' ? slugs : parameter['x-enum'];
    // The API browser would fill it in, against a body that says otherwise.
    if (operation.requestBody) delete parameter.schema.default;
    if (['players', 'types'].includes(parameter.name))
      Object.assign(parameter, { style: 'form', explode: false });
  }
}

function describeBody(
  { requestBody, operationId }: Operation,
  schemas: Record<string, Schema>,
  slugs: string[],
): void {
  if (!requestBody) return;
  const json = requestBody.content['application/json'];
  const { required, properties } = schemas[json.schema.$ref?.split('/').pop() as string];
  if (properties?.game) properties.game.enum = slugs;
  if (operationId === 'openRun') {
    const ofGames = slugs.map((game) => [game, { summary: game, value: { game } }]);
    json.examples = {
      empty: { summary: 'As the query says', value: {} },
      ...Object.fromEntries(ofGames),
    };
  }
  if (operationId === 'finishRun') json.examples = finishExamples();
  // An empty body counts as {}.
  else requestBody.required = required !== undefined;
}

function describeRole(
  operation: Operation,
  role: AdminRole,
  { description = '', orServer }: Route,
): void {
  operation['x-role'] = role;
  operation.description =
    `${description} Least role: \`${role}\`${orServer ? ', or `server`' : ''}.`.trim();
}

function securityOf({ access }: Route, signIn?: SignInRule): object[] {
  if (isAdminRule(access)) return [{ adminToken: [] }];
  if (access === 'unlimited') return [];
  const anonymous = signIn === 'required' ? [] : [{}, { apiKey: [] }];
  return signIn ? [...anonymous, { playerToken: [] }] : anonymous;
}

function successResponse(reply: Success, { access }: Route): Responses[string] {
  const { description, type, orType, text, headers = [] } = reply;
  const shapes = [type, orType].flatMap((each) => (each ? { $ref: getSchemaPath(each) } : []));
  const budgeted = !isAdminRule(access) && access !== 'unlimited';
  return {
    description,
    headers: replyHeaders(budgeted ? [...headers, 'RateLimit', 'RateLimit-Policy'] : headers),
    ...(type && {
      content: { 'application/json': { schema: orType ? { anyOf: shapes } : shapes[0] } },
    }),
    ...(text && {
      content: { [text.mediaType]: { schema: { type: 'string' }, example: text.example } },
    }),
  };
}

function errorsOf(operation: Operation, { access, orServer, errors = [] }: Route): Set<ErrorCode> {
  const takes = (place: string): boolean => operation.parameters.some((each) => each.in === place);
  const all = new Set<ErrorCode>([...errors, 'method_not_allowed', 'internal_error']);
  if (access !== 'unlimited') all.add('unauthorized').add('rate_limited').add('unavailable');
  if (isAdminRule(access) && !orServer) all.add('forbidden');
  if (takes('path')) all.add('not_found');
  if (takes('query') || operation.requestBody) all.add('invalid_request');
  if (operation.requestBody) all.add('too_large');
  return all;
}
