import { applyDecorators, createParamDecorator, UseGuards, type CanActivate } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import type { FastifyRequest } from 'fastify';
import { ADMIN_ROLES, type AdminRole } from '#contracts';
import type { Budget } from './budgets';
import type { Share } from './share';

/** Who may call a route: anyone within one of their budgets, anyone at all, or an admin with at least this role. */
export type AccessRule = Budget | 'unlimited' | AdminRole;

export interface AccessOptions {
  /** Its replies can be large, so it waits for its client's `Share`, and is charged by their size. */
  expensive?: boolean;
  /** The role `server` may call it too. */
  orServer?: boolean;
  /** A `Lane` answers it, and applies its rule. */
  lane?: boolean;
}

declare module 'fastify' {
  interface FastifyContextConfig extends AccessOptions {
    access?: AccessRule;
  }
  interface FastifyRequest {
    access: AccessRule;
    /** What its deadline counts from. */
    waitingSince: number;
  }
}

/** As much of a request as is needed to let it in. A `Lane` has no more. */
export type Applicant = Pick<
  FastifyRequest,
  'access' | 'id' | 'method' | 'headers' | 'params' | 'ip' | 'socket'
> &
  Partial<Pick<FastifyRequest, 'share' | 'payer' | 'admin' | 'routeOptions' | 'is404'>>;

export type Admitted = Applicant & Pick<FastifyRequest, 'share'>;

export function isAdminRule(access: AccessRule): access is AdminRole {
  return ADMIN_ROLES.includes(access as AdminRole);
}

const WAIT_FOR_SHARE: CanActivate = {
  async canActivate(context) {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    const askedAt = performance.now();
    await request.share.afford(0);
    request.share.requireRoomInFlight(0);
    request.waitingSince += performance.now() - askedAt;
    return true;
  },
};

/** `Admission` applies it. A route without one stops the gateway from starting. */
export function Access(
  access: AccessRule,
  { expensive, orServer, lane }: AccessOptions = {},
): MethodDecorator {
  const guards = expensive ? [UseGuards(WAIT_FOR_SHARE)] : [];
  return applyDecorators(RouteConfig({ access, expensive, orServer, lane }), ...guards);
}

/** The `Share` of the client who calls. */
export const ClientShare = createParamDecorator(
  (_, context): Share => context.switchToHttp().getRequest<FastifyRequest>().share,
);
