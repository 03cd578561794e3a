import { createSecretKey, type KeyObject } from 'node:crypto';
import { isISO31661Alpha2 } from 'class-validator';
import { decodeProtectedHeader, errors, jwtVerify, type JWTPayload } from 'jose';
import { LRUCache } from 'lru-cache';
import { JWT_LIMITS, type Credential } from '#contracts';
import { SUBJECT } from '#dto';
import { Unavailable } from '#messaging';
import { visibleName } from '#names';
import { steadyClock, type Log, type StudioAuth } from '#runtime';
import { Refused } from '../http/refused';
import { StudioKeys } from './studio-keys';

export const isJwt = (token: string): boolean => /^[\w-]+\.[\w-]+\.[\w-]*$/.test(token);

/** Checks a studio's JWTs. Their times go by the real clock, as their issuer's does. */
export class StudioTokens {
  private readonly keys: StudioKeys | KeyObject;
  private readonly checked = new LRUCache<string, { credential: Credential; until: number }>({
    maxSize: JWT_LIMITS.rememberedBytes,
    sizeCalculation: (_, token) => token.length,
  });

  constructor(
    private readonly auth: StudioAuth,
    log: Log,
  ) {
    this.keys = auth.jwksUrl
      ? new StudioKeys(auth.jwksUrl, log)
      : createSecretKey(auth.secret as string, 'utf8');
  }

  async read(token: string): Promise<Credential> {
    const known = this.checked.get(token);
    if (known && steadyClock.now() < known.until) return known.credential;

    const claims = await this.verify(token).catch((error: unknown) => {
      if (error instanceof Unavailable) throw error;
      throw refused((error as Error).message);
    });
    const credential = credentialOf(claims);
    const until = Math.min(
      (claims.exp ?? Infinity) * 1000,
      steadyClock.now() + JWT_LIMITS.rememberMs,
    );
    this.checked.set(token, { credential, until });
    return credential;
  }

  private async verify(token: string): Promise<JWTPayload> {
    const { keys } = this;
    if (!(keys instanceof StudioKeys)) return this.verifyWithAny(token, [keys]);

    const header = decodeProtectedHeader(token);
    const held = await keys.candidates(header);
    try {
      return await this.verifyWithAny(token, held);
    } catch (error) {
      if (held.length === 0 || !isWrongKey(error)) throw error;
      // The studio may have changed a key and kept its id, or may give its keys none.
      await keys.refresh();
      return this.verifyWithAny(token, await keys.candidates(header));
    }
  }

  private async verifyWithAny(token: string, keys: object[]): Promise<JWTPayload> {
    const { issuer, audience } = this.auth;
    const currentDate = new Date(steadyClock.now());
    for (const key of keys) {
      try {
        return (await jwtVerify(token, key as KeyObject, { issuer, audience, currentDate }))
          .payload;
      } catch (error) {
        if (!isWrongKey(error)) throw error;
      }
    }
    throw new errors.JWSSignatureVerificationFailed('none of the studio’s keys has signed it');
  }
}

const isWrongKey = (error: unknown): boolean =>
  error instanceof errors.JWSSignatureVerificationFailed;

/** A `name` or `country` that cannot be used counts as absent: it must not lock a player out. */
function credentialOf({ sub, name, country, iat }: JWTPayload): Credential {
  const subject = SUBJECT.convert?.(sub);
  if (!SUBJECT.accepts(subject)) throw refused(`"sub" must be ${SUBJECT.mustBe}`);
  return {
    subject: subject as string,
    name: typeof name === 'string' ? visibleName(name) : undefined,
    country: isISO31661Alpha2(country) ? (country as string).toUpperCase() : undefined,
    issuedAt: iat,
  };
}

function refused(why: string): Refused {
  return new Refused('unauthorized', `The JWT is refused: ${why}`);
}
