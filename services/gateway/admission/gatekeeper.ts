import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { GATEWAY_LIMITS, type AdminRole } from '#contracts';
import { Settings } from '#runtime';
import { Admins, refusalOf } from '../auth/admins';
import { bearerOf } from '../http/bearer';
import { clientOf } from '../http/client-address';
import { overLimit, Refused } from '../http/refused';
import { isAdminRule, type Applicant } from './access';
import { Budgets, type Budget, type Payer } from './budgets';
import { PlayerBudgets } from './player-budgets';
import { RateCounter } from './rate-counter';
import type { Share } from './share';

const { wrongGuesses } = GATEWAY_LIMITS;

declare module 'fastify' {
  interface FastifyRequest {
    /** That of its API key or else of its address, once the request has been let in. */
    share: Share;
    /** Whose budget of requests it spent. Unset without rate limits. */
    payer?: Payer;
  }
}

type Verdict = Refused | undefined;
type HeaderSink = { headers(headers: Record<string, string>): unknown };

/** Checks credentials, and finds whose budget to spend. Keys are compared as digests, which leak no prefix. */
@Injectable()
export class Gatekeeper {
  private readonly admins: Admins;
  private readonly keyHolders = new Map<string, Payer>();
  private readonly wrongTokens = new RateCounter();
  private readonly wrongKeys = new RateCounter();

  constructor(
    private readonly settings: Settings,
    private readonly budgets: Budgets,
    private readonly players: PlayerBudgets,
  ) {
    this.admins = new Admins(settings);
    settings.apiKeys.forEach((apiKey, index) =>
      this.keyHolders.set(hash('sha256', apiKey.key), budgets.keyHolder(`key ${index}`, apiKey)),
    );
  }

  /** Says why the request may not go on, if it may not. Only a player's new token makes it wait. */
  check(request: Applicant, reply: HeaderSink): Verdict | Promise<Verdict> {
    const { access } = request;
    if (access === 'unlimited') return undefined;
    if (isAdminRule(access)) return this.checkAdmin(request, access, reply);

    const key = request.headers['x-api-key'];
    if (key) {
      const holder = this.keyHolders.get(hash('sha256', String(key)));
      if (!holder) return this.countWrong(this.wrongKeys, request) ?? unknownKey();
      request.share = this.budgets.shareOf(holder);
      return this.spend(request, access, holder, reply);
    }
    const client = this.budgets.client(clientOf(request));
    request.share = this.budgets.shareOf(client);
    if (!this.settings.rateLimit) return undefined;
    const payer = this.players.payerOf(request, bearerOf(request), access, client);
    return payer instanceof Promise
      ? payer.then((found) => this.spend(request, access, found, reply))
      : this.spend(request, access, payer, reply);
  }

  private checkAdmin(request: Applicant, role: AdminRole, reply: HeaderSink): Verdict {
    const token = bearerOf(request);
    // Any web page can make the admin's browser send no token, so that does not count as a guess.
    if (token === undefined) {
      return (
        this.spend(request, 'reads', this.budgets.client(clientOf(request)), reply) ?? notAdmin()
      );
    }
    request.admin = this.admins.holderOf(token);
    request.share = this.budgets.adminsShare;
    const isForServers = request.is404 || request.routeOptions?.config.orServer;
    if (request.admin?.role === 'server' && isForServers) return undefined;
    if (request.admin) return refusalOf(request.admin, role, 'This route');
    return this.countWrong(this.wrongTokens, request) ?? notAdmin();
  }

  /** A right credential always passes, or anyone at the same address could lock its holder out. */
  private countWrong(wrong: RateCounter, request: Applicant): Verdict {
    if (!this.settings.rateLimit) return undefined;
    const usage = wrong.add(clientOf(request));
    if (usage.count <= wrongGuesses) return undefined;
    return overLimit(`${wrongGuesses} wrong credentials a minute`, usage);
  }

  private spend(request: Applicant, budget: Budget, payer: Payer, reply: HeaderSink): Verdict {
    if (!this.settings.rateLimit) return undefined;
    request.payer = payer;
    const { headers, refusal } = this.budgets.spend(budget, payer);
    reply.headers(headers);
    return refusal;
  }
}

function unknownKey(): Refused {
  return new Refused('unauthorized', 'The key in X-API-Key is unknown', {
    'www-authenticate': 'ApiKey header="X-API-Key"',
  });
}

function notAdmin(): Refused {
  return new Refused('unauthorized', 'This route needs "Authorization: Bearer <ADMIN_TOKEN>"');
}
