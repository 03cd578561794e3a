import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { GATEWAY_LIMITS } from '#contracts';
import { Settings, type Budgets } from '#runtime';
import { Admins, admit } from '../admin/admins';
import { clientOf } from './client-address';
import { RateCounter, type Usage } from './rate-counter';
import { Refused } from './refused';

const { budgetWindowS, keyBudgetFactor, wrongGuesses } = GATEWAY_LIMITS;

export type Budget = keyof Budgets | 'checkpoints';

interface KeyHolder {
  id: string;
  budgets: Record<Budget, number>;
}

const digest = (secret: string): Buffer => createHash('sha256').update(secret).digest();

/** Checks credentials and spends budgets. Secrets are compared as digests, which leak no prefix. */
@Injectable()
export class Gatekeeper {
  private readonly admins: Admins;
  private readonly budgets: Record<Budget, number>;
  private readonly keyHolders = new Map<string, KeyHolder>();
  private readonly spent = {
    writes: new RateCounter(),
    reads: new RateCounter(),
    steps: new RateCounter(),
    checkpoints: new RateCounter(),
  };
  private readonly wrongTokens = new RateCounter();
  private readonly wrongKeys = new RateCounter();

  constructor(private readonly settings: Settings) {
    this.admins = new Admins(settings);
    this.budgets = { ...settings.budgets, checkpoints: settings.checkpointBudget };
    const { writes, reads, steps, checkpoints } = this.budgets;
    const usual = {
      writes: writes * keyBudgetFactor,
      reads: reads * keyBudgetFactor,
      steps: steps * keyBudgetFactor,
      checkpoints: checkpoints * keyBudgetFactor,
    };
    settings.apiKeys.forEach(({ key, budgets }, index) =>
      this.keyHolders.set(digest(key).toString('hex'), {
        id: `key ${index}`,
        budgets: { ...usual, ...budgets },
      }),
    );
  }

  /** Says why the request may not go on, if it may not. */
  check(request: FastifyRequest, reply: FastifyReply): Refused | undefined {
    const { access } = request;
    if (access === 'unlimited') return undefined;
    if (access === 'admin') return this.checkAdmin(request, reply);

    const key = request.headers['x-api-key'];
    if (!key) return this.spend(access, request, reply);
    const holder = this.keyHolders.get(digest(String(key)).toString('hex'));
    const lockout = this.limitGuesses(this.wrongKeys, request, holder !== undefined);
    if (lockout) return lockout;
    return holder ? this.spend(access, request, reply, holder) : unknownKey();
  }

  private checkAdmin(request: FastifyRequest, reply: FastifyReply): Refused | undefined {
    const token = bearerOf(request);
    // Any web page can make the admin's browser send no token, so that does not count as a guess.
    if (token === undefined) return this.spend('reads', request, reply) ?? notAdmin();
    const admin = this.admins.holderOf(token);
    const lockout = this.limitGuesses(this.wrongTokens, request, admin !== undefined);
    return lockout ?? (admin ? admit(admin, request) : notAdmin());
  }

  /** Past the limit a right guess is refused too, or the refusals would still tell which was right. */
  private limitGuesses(
    wrong: RateCounter,
    request: FastifyRequest,
    right: boolean,
  ): Refused | undefined {
    if (!this.settings.rateLimit) return undefined;
    const client = clientOf(request);
    const usage = wrong.peek(client);
    if (usage.count >= wrongGuesses) {
      return overLimit(`${wrongGuesses} wrong credentials`, usage);
    }
    if (!right) wrong.add(client);
    return undefined;
  }

  private spend(
    budget: Budget,
    request: FastifyRequest,
    reply: FastifyReply,
    holder?: KeyHolder,
  ): Refused | undefined {
    if (!this.settings.rateLimit) return undefined;
    const limit = (holder?.budgets ?? this.budgets)[budget];
    const usage = this.spent[budget].add(holder?.id ?? clientOf(request));
    const left = Math.max(0, limit - usage.count);
    reply.header('ratelimit-policy', `"${budget}";q=${limit};w=${budgetWindowS}`);
    reply.header('ratelimit', `"${budget}";r=${left};t=${usage.resetS}`);
    return usage.count > limit ? overLimit(`${limit} ${budget}`, usage) : undefined;
  }
}

export function bearerOf({ headers }: FastifyRequest): string | undefined {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
}

function unknownKey(): Refused {
  return new Refused('unauthorized', 'The key in X-API-Key is unknown', {
    'www-authenticate': 'ApiKey header="X-API-Key"',
  });
}

function notAdmin(): Refused {
  return new Refused('unauthorized', 'This route needs "Authorization: Bearer <ADMIN_TOKEN>"');
}

function overLimit(limit: string, { resetS }: Usage): Refused {
  return new Refused('rate_limited', `The limit is ${limit} a minute; try again in ${resetS} s`, {
    'retry-after': String(resetS),
  });
}
