import { createParamDecorator } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { SLUG } from '#dto';
import { quote, Refused } from './refused';

/** Text that cannot be a slug names nothing, and is not sent on to be looked for. */
export function requireSlug(slug: string, what = 'competition'): string {
  if (SLUG.test(slug)) return slug;
  throw new Refused('not_found', `There is no ${what} ${quote(slug)}`);
}

/** The `:slug` of the path. */
export const Slug = createParamDecorator((_, context): string => {
  const request = context.switchToHttp().getRequest<FastifyRequest<{ Params: { slug: string } }>>();
  return requireSlug(request.params.slug);
});
