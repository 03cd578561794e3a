import { Injectable } from '@nestjs/common';
import {
  accountKey,
  GATEWAY_WAITS,
  type AccountAct,
  type BanAct,
  type BanReceipt,
  type EraseAct,
  type Me,
  type ModerationReceipt,
  type PlayerAct,
  type ResolvedSubjects,
  type SubjectList,
} from '#contracts';
import { Bus } from '#messaging';
import { ANONYMOUS, playerKey, visibleName } from '#names';
import { Deadline, nullIfUnavailable } from '../deadline';
import { requireOneOf } from '../http/input.pipe';
import { orRefuse, Refused } from '../http/refused';
import type { ActRequest } from './act';
import { Moderator } from './moderator';

const OWN_WISH = { actor: 'player', reason: 'Asked for by the player' };

/** Acts on one player, whom a moderator chooses by name, id or subject. */
@Injectable()
export class PlayerActs {
  constructor(
    private readonly bus: Bus,
    private readonly moderator: Moderator,
  ) {}

  async banOrUnban(
    action: 'ban' | 'unban',
    body: BanAct,
    request: ActRequest,
  ): Promise<BanReceipt> {
    const deadline = new Deadline();
    const target = await this.playerOf(body);
    const [receipt, runs] = await Promise.all([
      body.dryRun
        ? this.moderator.dryRun(deadline)
        : this.moderator.carryOut({ action, ...target }, body, request, deadline),
      this.countRuns(target.player),
    ]);
    return { ...receipt, runs };
  }

  async resetName(body: AccountAct, request: ActRequest): Promise<ModerationReceipt> {
    requireOneOf(body, ['playerId', 'subject']);
    const playerId = await this.accountOf(body);
    return this.moderator.carryOut({ action: 'reset-name', playerId }, body, request);
  }

  async erase(body: EraseAct, request: ActRequest): Promise<ModerationReceipt> {
    requireOneOf(body, ['name', 'playerId', 'subject', 'runId']);
    const act = body.runId
      ? ({ action: 'erase-by-run', runId: body.runId } as const)
      : ({ action: 'erase', player: (await this.playerOf(body)).player } as const);
    return this.moderator.carryOut(act, body, request);
  }

  eraseOwn({ playerId }: Me, requestId: string): Promise<ModerationReceipt> {
    const act = { action: 'erase', player: accountKey(playerId) } as const;
    return this.moderator.carryOut(act, OWN_WISH, { requestId });
  }

  async resolve({ subjects }: SubjectList): Promise<ResolvedSubjects> {
    const ids = await this.bus.request('run-ticket.resolve', [...subjects]);
    return { players: subjects.map((subject, index) => ({ subject, playerId: ids[index] })) };
  }

  private async playerOf(body: PlayerAct): Promise<{ player: string; name?: string }> {
    requireOneOf(body, ['name', 'playerId', 'subject']);
    if (body.name === undefined) return { player: accountKey(await this.accountOf(body)) };
    const name = visibleName(body.name);
    if (name) return { player: playerKey(name), name };
    // A form that was left blank must not ban everyone who is unnamed.
    throw new Refused('invalid_request', `name is blank; unnamed players are "${ANONYMOUS}"`);
  }

  private async accountOf({ playerId, subject }: AccountAct): Promise<string> {
    const [id] = subject ? await this.bus.request('run-ticket.resolve', [subject]) : [playerId];
    if (id) return id;
    throw new Refused('not_found', 'No account has this subject');
  }

  /** A ban does not depend on the boards, so it goes ahead without the count. */
  private async countRuns(player: string): Promise<number | null> {
    const answer = await this.bus
      .request('leaderboard.search', { player, limit: 1 }, { withinMs: GATEWAY_WAITS.effectMs })
      .catch(nullIfUnavailable);
    return answer && orRefuse(answer).total;
  }
}
