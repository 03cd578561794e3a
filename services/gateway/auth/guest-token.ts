import { createHash, randomBytes } from 'node:crypto';
import { GUEST_TOKEN_PREFIX, type GuestCredential } from '#contracts';

const PARTS = new RegExp(
  `^${GUEST_TOKEN_PREFIX}([\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12})\\.(.+)$`,
);

/** The secret is 256 random bits, so a slow or salted hash would add nothing. */
const hashOf = (secret: string): string => createHash('sha256').update(secret).digest('hex');

export const newSecret = (): string => randomBytes(32).toString('base64url');

/** Only the hash leaves the gateway for the log. */
export function guestToken(playerId: string, secret: string): { token: string; tokenHash: string } {
  return { token: `${GUEST_TOKEN_PREFIX}${playerId}.${secret}`, tokenHash: hashOf(secret) };
}

/** A UUID that follows from an account's first secret, so that a repeated claim finds that account. */
export function playerIdFrom(secret: string): string {
  const hex = hashOf(`player id ${secret}`);
  return hex.replace(/(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
}

/** What the token claims, which only run-ticket can confirm. */
export function readGuestToken(token: string): GuestCredential | undefined {
  const [, playerId, secret] = PARTS.exec(token) ?? [];
  return playerId ? { playerId, tokenHash: hashOf(secret) } : undefined;
}

export function tokenHashOf(token: string | undefined): string | undefined {
  return token ? readGuestToken(token)?.tokenHash : undefined;
}
