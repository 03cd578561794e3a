import { setTimeout as sleep } from 'node:timers/promises';
import { createRemoteJWKSet, customFetch, errors, type JWSHeaderParameters } from 'jose';
import { JWT_LIMITS } from '#contracts';
import { Unavailable } from '#messaging';
import type { Log } from '#runtime';

/** The public keys at `AUTH_JWKS_URL`, fetched again when they are old or a token needs another. */
export class StudioKeys {
  private readonly remote: ReturnType<typeof createRemoteJWKSet>;
  private nextFetchAt = 0;

  constructor(
    url: string,
    private readonly log: Log,
  ) {
    this.remote = createRemoteJWKSet(new URL(url), {
      timeoutDuration: JWT_LIMITS.keyFetchMs,
      cacheMaxAge: JWT_LIMITS.keyMaxAgeMs,
      // jose's own pause would refuse a new key's tokens meanwhile; ours makes them wait.
      cooldownDuration: 0,
      [customFetch]: async (address, options) => {
        await sleep(Math.max(0, this.nextFetchAt - performance.now()));
        this.nextFetchAt = performance.now() + JWT_LIMITS.keyFetchGapMs;
        return fetch(address, options);
      },
    });
  }

  /** The keys that may have signed a token with this header. */
  async candidates(
    header: JWSHeaderParameters,
  ): Promise<Awaited<ReturnType<typeof this.remote>>[]> {
    try {
      return [await this.remote(header)];
    } catch (error) {
      if (error instanceof errors.JWKSNoMatchingKey) return [];
      if (error instanceof errors.JOSENotSupported) return [];
      if (!(error instanceof errors.JWKSMultipleMatchingKeys)) throw this.outage(error);
      const keys = [];
      for await (const key of error) keys.push(key);
      return keys;
    }
  }

  async refresh(): Promise<void> {
    await this.remote.reload().catch((error: unknown) => {
      throw this.outage(error);
    });
  }

  private outage(error: unknown): Unavailable {
    const { message, cause } = error as Error;
    const why = cause instanceof Error ? cause.message : message;
    this.log.warn({ cause: why }, 'AUTH_JWKS_URL gave no keys');
    return new Unavailable('The studio’s key server is out of reach');
  }
}
