import {
  applyDecorators,
  HttpCode,
  UseInterceptors,
  type NestInterceptor,
  type Type,
} from '@nestjs/common';
import { ApiExtension, ApiExtraModels, ApiOperation } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { tap } from 'rxjs';
import type { ErrorCode } from '#contracts';
import { Access, type AccessOptions, type AccessRule } from './access';
import { DeadlineInterceptor } from './deadline.interceptor';

export interface Success {
  description: string;
  /** A JSON body's shape, or else the media type of a text body with a sample of it. */
  type?: Type;
  /** The shape that it has instead, for some queries. */
  orType?: Type;
  text?: { mediaType: string; example: string };
  headers?: ('ETag' | 'Location' | 'Retry-After')[];
}

export interface RouteOptions extends AccessOptions {
  description?: string;
  /** By status. The lowest is the usual one. */
  replies: Record<number, Success>;
  /** Chooses among them by what the controller returned. */
  statusOf?: (body: never) => number;
  /** Beyond those that follow from the access rule, the path, the query and the body. */
  errors?: ErrorCode[];
  /** It may take longer than the API's usual promise, or never waits for another service. */
  noDeadline?: boolean;
}

export type Route = RouteOptions & { access: AccessRule };

/** Where an operation carries its `Route`, for docs/operations.ts to spell out. */
export const ROUTE = 'x-route';

/**
 * Declares an API route's access rule, its status, and what the OpenAPI document says of it. The
 * method's name is the operation's id, by which generated clients name theirs, so it must not change.
 */
export function Endpoint(
  access: AccessRule,
  summary: string,
  route: RouteOptions,
): MethodDecorator {
  const { description, replies, statusOf, noDeadline, lane } = route;
  return applyDecorators(
    Access(access, route),
    HttpCode(Number(Object.keys(replies)[0])),
    ...(noDeadline || lane ? [] : [UseInterceptors(DeadlineInterceptor)]),
    ...(statusOf ? [UseInterceptors(statusSetter(statusOf))] : []),
    ApiOperation({ summary, description }),
    ApiExtraModels(
      ...Object.values(replies).flatMap(({ type, orType }) => [type ?? [], orType ?? []].flat()),
    ),
    ApiExtension(ROUTE, { access, ...route }),
  );
}

function statusSetter(statusOf: (body: never) => number): NestInterceptor {
  return {
    intercept: (context, next) =>
      next.handle().pipe(
        tap((body) => {
          const reply = context.switchToHttp().getResponse<FastifyReply>();
          reply.code(statusOf(body as never));
          if (reply.statusCode === 503) reply.header('retry-after', '1');
        }),
      ),
  };
}
