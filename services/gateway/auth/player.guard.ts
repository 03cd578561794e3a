import {
  applyDecorators,
  createParamDecorator,
  Injectable,
  SetMetadata,
  UseGuards,
  type CanActivate,
  type ExecutionContext,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { ApiExtension } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import type { Me } from '#contracts';
import { Settings } from '#runtime';
import { bearerMeant } from '../http/bearer';
import { Refused } from '../http/refused';
import { SignIn } from './sign-in';

/** Where a handler, and its OpenAPI operation, says whether it needs a player's token. */
export const SIGN_IN = 'x-sign-in';
export type SignInRule = 'required' | 'optional';

const signedIn = new WeakMap<FastifyRequest, Me>();

@Injectable()
class PlayerGuard implements CanActivate {
  constructor(
    private readonly signIn: SignIn,
    private readonly settings: Settings,
    private readonly reflector: Reflector,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    const token = bearerMeant(request);
    if (token !== undefined) {
      signedIn.set(request, await this.signIn.playerOf(token, request.id));
      return true;
    }
    const rule = this.reflector.get<SignInRule>(SIGN_IN, context.getHandler());
    if (rule === 'optional' && !this.settings.requireSignIn) return true;
    throw new Refused('unauthorized', 'This needs "Authorization: Bearer <a player’s token>"');
  }
}

function signIn(rule: SignInRule): MethodDecorator {
  return applyDecorators(
    SetMetadata(SIGN_IN, rule),
    ApiExtension(SIGN_IN, rule),
    UseGuards(PlayerGuard),
  );
}

export const PlayerMustSignIn = (): MethodDecorator => signIn('required');
/** With `REQUIRE_SIGN_IN`, they must. */
export const PlayerMaySignIn = (): MethodDecorator => signIn('optional');

export function signedInPlayer(request: FastifyRequest): Me | undefined {
  return signedIn.get(request);
}

/** The signed-in player. */
export const Player = createParamDecorator((_, context): Me | undefined =>
  signedInPlayer(context.switchToHttp().getRequest()),
);
