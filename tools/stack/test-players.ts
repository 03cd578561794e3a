import { createHmac, randomUUID } from 'node:crypto';
import type { Client } from '#client';
import { readSettings } from '../../libs/runtime/settings';
import type { PlayerOptions, TestPlayer } from './kit';

type Env = Record<string, string | undefined>;

/** A studio's token must outlast however far a test moves the clock. */
const TOKEN_EXPIRY = Date.UTC(9999, 0) / 1000;

export async function createPlayer(
  client: Client,
  env: Env,
  { team, ...options }: PlayerOptions,
  now: number,
): Promise<TestPlayer> {
  const { token } =
    'subject' in options
      ? { token: studioToken(env, options, now) }
      : await client.createGuest(options);
  const own = client.as(token);
  const { playerId, name } = await own.me.get();
  if (team !== undefined) await client.admin.setTeam({ playerId }, team);
  return { playerId, name, token, client: own };
}

/** Signed here because `jose` is an ES module, which Jest cannot load without further set-up. */
function studioToken(
  env: Env,
  { subject, name, ...others }: { subject: string; name?: string },
  now: number,
): string {
  const { AUTH_JWT_SECRET: secret, AUTH_ISSUER: iss, AUTH_AUDIENCE: aud } = env;
  if (!secret)
    throw new RangeError("A player with a subject needs AUTH_JWT_SECRET in the stack's env");
  const { nameClaim, auth } = readSettings(env);
  const claims = { ...others, [nameClaim!]: name, [auth!.subjectClaim]: subject };
  const iat = Math.floor(now / 1000);
  const signed = [
    { alg: 'HS256' },
    { ...claims, iss, aud, iat, jti: randomUUID(), exp: TOKEN_EXPIRY },
  ]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  return `${signed}.${createHmac('sha256', secret).update(signed).digest('base64url')}`;
}
