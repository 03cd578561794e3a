import { RouteConfig } from '@nestjs/platform-fastify';
import type { Budgets } from '#runtime';

/** Who may call a route: anyone within one of their budgets, anyone at all, or the admin. */
export type AccessRule = keyof Budgets | 'unlimited' | 'admin';

declare module 'fastify' {
  interface FastifyContextConfig {
    access?: AccessRule;
  }
}

/** A route without one stops the gateway from starting. */
export function Access(access: AccessRule): MethodDecorator {
  return RouteConfig({ access });
}
