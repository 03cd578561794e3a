import { createSecretKey, hash, type KeyObject } from 'node:crypto';
import { decodeProtectedHeader, errors, jwtVerify, type JWTPayload } from 'jose';
import { LRUCache } from 'lru-cache';
import { JWT_LIMITS, type StudioCredential } from '#contracts';
import { isCountry, isTeam, SUBJECT, SUBJECT_RULE, toText } from '#dto';
import { Unavailable } from '#messaging';
import { visibleName } from '#names';
import { steadyClock, type Log, type StudioAuth } from '#runtime';
import { Refused } from '../http/refused';
import { StudioKeys } from './studio-keys';

export const isJwt = (token: string): boolean => /^[\w-]+\.[\w-]+\.[\w-]*$/.test(token);

/** Checks a studio's JWTs. Their times go by the real clock, as their issuer's does. */
export class StudioTokens {
  private readonly keys: StudioKeys | KeyObject;
  private readonly checked = new LRUCache<string, { credential: StudioCredential; until: number }>({
    maxSize: JWT_LIMITS.rememberedBytes,
    sizeCalculation: (_, token) => token.length,
  });

  constructor(
    private readonly auth: StudioAuth,
    private readonly nameClaim: string | undefined,
    log: Log,
  ) {
    this.keys = auth.jwksUrl
      ? new StudioKeys(auth.jwksUrl, log)
      : createSecretKey(auth.secret as string, 'utf8');
  }

  async read(token: string): Promise<StudioCredential> {
    const known = this.checked.get(token);
    if (known && steadyClock.now() < known.until) return known.credential;

    const claims = await this.verify(token).catch((error: unknown) => {
      if (error instanceof Unavailable) throw error;
      throw refused((error as Error).message);
    });
    const credential = this.credentialOf(claims);
    const until = Math.min(
      (claims.exp! + JWT_LIMITS.skewS) * 1000,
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
      if (!isWrongKey(error)) throw error;
      // The key may be new, even if its id is not.
      await keys.refresh();
      return this.verifyWithAny(token, await keys.candidates(header));
    }
  }

  private async verifyWithAny(token: string, keys: object[]): Promise<JWTPayload> {
    const options = {
      issuer: this.auth.issuer,
      requiredClaims: ['exp'],
      clockTolerance: JWT_LIMITS.skewS,
      currentDate: new Date(steadyClock.now()),
    };
    for (const key of keys) {
      try {
        return (await jwtVerify(token, key as KeyObject, options)).payload;
      } catch (error) {
        if (!isWrongKey(error)) throw error;
      }
    }
    throw new errors.JWSSignatureVerificationFailed('none of the studio’s keys has signed it');
  }

  /** A name, country or team that cannot be used counts as absent: it must not lock a player out. */
  private credentialOf(claims: JWTPayload): StudioCredential {
    const { audience, subjectClaim, teamClaim } = this.auth;
    // Cognito's access tokens have no `aud`.
    if (audience && ![claims.aud ?? claims.client_id].flat().includes(audience)) {
      throw refused('its "aud" is not AUTH_AUDIENCE');
    }
    const subject = toText(claims[subjectClaim]);
    if (typeof subject !== 'string' || !SUBJECT.test(subject))
      throw refused(`"${subjectClaim}" must be ${SUBJECT_RULE}`);
    const given = this.nameClaim && claims[this.nameClaim];
    const name = typeof given === 'string' ? visibleName(given) : undefined;
    const { country, iat } = claims;
    return {
      subject,
      name,
      nameClaim: name && this.nameClaim,
      country: isCountry(country) ? country.toUpperCase() : undefined,
      team: teamClaim && teamIn(toText(claims[teamClaim])),
      // 0 stands for none.
      issuedAt: iat === 0 ? 1 : iat,
      // Of the claims, since one signature can be spelled in several ways.
      digest: hash('sha256', JSON.stringify(claims)),
    };
  }
}

function teamIn(claim: unknown): string | null | undefined {
  if (claim === null || claim === '') return null;
  return isTeam(claim) ? claim : undefined;
}

const isWrongKey = (error: unknown): boolean =>
  error instanceof errors.JWSSignatureVerificationFailed;

function refused(why: string): Refused {
  return new Refused('unauthorized', `The JWT is refused: ${why}`);
}
