import {
  applyDecorators,
  Injectable,
  UseGuards,
  type CanActivate,
  type ExecutionContext,
} from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import type { FastifyReply } from 'fastify';
import type { AdminRole } from '#contracts';
import { Gatekeeper, type Budget } from './gatekeeper';

/** Who may call a route: anyone within one of their budgets, anyone at all, or the admin. */
export type AccessRule = Budget | 'unlimited' | 'admin';

declare module 'fastify' {
  interface FastifyContextConfig {
    access?: AccessRule;
    /** The route has no guard, so `Admission` applies its rule. */
    shortcut?: boolean;
  }
  interface FastifyRequest {
    access: AccessRule;
  }
}

@Injectable()
class AccessGuard implements CanActivate {
  constructor(private readonly gatekeeper: Gatekeeper) {}

  canActivate(context: ExecutionContext): boolean {
    const reply = context.switchToHttp().getResponse<FastifyReply>();
    const refusal = this.gatekeeper.check(reply.request, reply);
    if (refusal) throw refusal;
    return true;
  }
}

/** A route without one stops the gateway from starting. */
export function Access(access: AccessRule, shortcut = false, role?: AdminRole): MethodDecorator {
  const guards = shortcut ? [] : [UseGuards(AccessGuard)];
  return applyDecorators(RouteConfig({ access, shortcut, role }), ...guards);
}
