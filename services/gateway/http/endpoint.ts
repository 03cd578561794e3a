import { applyDecorators, HttpCode, type Type } from '@nestjs/common';
import {
  ApiBody,
  ApiExtraModels,
  ApiOperation,
  ApiParam,
  ApiQuery,
  ApiResponse,
  getSchemaPath,
} from '@nestjs/swagger';
import type { ErrorCode } from '#contracts';
import { errorResponses, ProblemDto } from '../docs/error-responses';
import { replyHeaders, type ReplyHeader } from '../docs/reply-headers';
import { Access, type AccessRule } from './access';
import { queryParameters } from './input';

interface Success {
  description: string;
  /** A JSON body's shape, or else the media type of a text body with a sample of it. */
  type?: Type;
  text?: { mediaType: string; example: string };
  headers?: ReplyHeader[];
}

interface Route {
  access: AccessRule;
  /** The OpenAPI operation id, by which generated clients name their methods. */
  id: string;
  summary: string;
  description?: string;
  /** What each `:parameter` of the path is. */
  path?: Record<string, { description: string; enum?: string[]; format?: string }>;
  query?: Type;
  body?: Type;
  /** The body may be left out. */
  optionalBody?: true;
  /** By status. The lowest is the usual one. */
  replies: Record<number, Success>;
  /** Beyond those that follow from the access rule, the path, the query and the body. */
  errors?: ErrorCode[];
}

const SECURITY = { admin: [{ adminToken: [] }], unlimited: [], public: [{}, { apiKey: [] }] };

/** Declares an API route's access rule and everything that the OpenAPI document says of it. */
export function Endpoint(route: Route): MethodDecorator {
  const { access, id, summary, description, path = {}, query, body, replies } = route;
  const security = SECURITY[access === 'admin' || access === 'unlimited' ? access : 'public'];
  const types = Object.values(replies).flatMap(({ type }) => type ?? []);
  return applyDecorators(
    Access(access),
    HttpCode(Number(Object.keys(replies)[0])),
    ApiOperation({ operationId: id, summary, description, security } as object),
    ApiExtraModels(ProblemDto, ...types),
    ...Object.entries(path).map(([name, { description, ...schema }]) =>
      ApiParam({ name, description, schema: { type: 'string', ...schema } }),
    ),
    ...(query ? queryParameters(query).map((parameter) => ApiQuery(parameter)) : []),
    ...(body ? [ApiBody({ type: body, required: !route.optionalBody })] : []),
    ...Object.entries(replies).map(([status, reply]) => successResponse(status, reply, access)),
    ...errorResponses(errorsOf(route)).map((response) => ApiResponse(response)),
  );
}

function successResponse(status: string, reply: Success, access: AccessRule): MethodDecorator {
  const { description, type, text, headers = [] } = reply;
  const budgeted = access !== 'admin' && access !== 'unlimited';
  return ApiResponse({
    status: Number(status),
    description,
    headers: replyHeaders(budgeted ? [...headers, 'RateLimit', 'RateLimit-Policy'] : headers),
    ...(type && { content: { 'application/json': { schema: { $ref: getSchemaPath(type) } } } }),
    ...(text && {
      content: { [text.mediaType]: { schema: { type: 'string' }, example: text.example } },
    }),
  });
}

function errorsOf({ access, path, query, body, errors = [] }: Route): Set<ErrorCode> {
  const all = new Set(errors);
  if (access !== 'unlimited') all.add('unauthorized').add('rate_limited');
  if (access === 'admin') all.add('unavailable');
  if (path) all.add('not_found');
  if (query || body) all.add('invalid_request');
  if (body) all.add('too_large');
  return all;
}
