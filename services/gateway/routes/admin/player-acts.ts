import { Injectable } from '@nestjs/common';
import {
  accountKey,
  GATEWAY_WAITS,
  type AccountAct,
  type BanAct,
  type BanReceipt,
  type EraseAct,
  type ErasureReceipt,
  type Me,
  type Membership,
  type ModerationReceipt,
  type FoundPlayers,
  type PlayerAct,
  type PlayerSearch,
  type ResolvedSubjects,
  type SubjectList,
  type TeamChange,
} from '#contracts';
import { Bus } from '#messaging';
import { playerKey, searchKey, tidyName, visibleName } from '#names';
import { nullIfUnavailable } from '../../http/deadline';
import { orRefuse, Refused } from '../../http/refused';
import { requireOneOf } from '../../http/validation';
import { commandIdOf, type ActRequest } from './act';
import { Moderator, type Act, type Aimed } from './moderator';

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
    requireOneOf(body, ['name', 'playerId', 'subject']);
    const aim = async (): Promise<Act> => ({ action, ...(await this.playerOf(body)) });
    return (await this.moderator.carryOut(aimed(action, body, aim), body, request)) as BanReceipt;
  }

  resetName(body: AccountAct, request: ActRequest): Promise<ModerationReceipt> {
    requireOneOf(body, ['playerId', 'subject']);
    const action = 'reset-name';
    const aim = async (): Promise<Act> => ({ action, playerId: await this.accountOf(body) });
    return this.moderator.carryOut(aimed(action, body, aim), body, request);
  }

  reviewName(
    action: 'allow-name' | 'disallow-name',
    body: PlayerAct,
    request: ActRequest,
  ): Promise<ModerationReceipt> {
    requireOneOf(body, ['name', 'playerId', 'subject']);
    const aim = async (): Promise<Act> => ({ action, ...(await this.playerOf(body)) });
    return this.moderator.carryOut(aimed(action, body, aim), body, request);
  }

  async erase(body: EraseAct, request: ActRequest): Promise<ErasureReceipt> {
    requireOneOf(body, ['name', 'playerId', 'subject', 'runId']);
    const aim = async (): Promise<Act> =>
      body.runId
        ? { action: 'erase-by-run', runId: body.runId }
        : { action: 'erase', player: (await this.playerOf(body)).player };
    return (await this.moderator
      .carryOut(aimed('erase', body, aim), body, request)
      .catch((error: unknown) => this.pointToAccounts(error, body))) as ErasureReceipt;
  }

  async setTeam(body: TeamChange, request: ActRequest): Promise<Membership> {
    requireOneOf(body, ['playerId', 'subject']);
    const commandId = commandIdOf(request, { action: 'team', ...body });
    const command = { ...body, commandId, requestId: request.requestId };
    const { value: playerId } = orRefuse(await this.bus.request('run-ticket.team', command));
    return { playerId, team: body.team };
  }

  eraseOwn({ playerId }: Me, requestId: string): Promise<ModerationReceipt> {
    const act = { action: 'erase', player: accountKey(playerId) } as const;
    return this.moderator.carryOut(act, OWN_WISH, { requestId });
  }

  async find(search: PlayerSearch): Promise<FoundPlayers> {
    requireOneOf(search, ['name', 'playerId', 'subject']);
    const { name, player } = await this.playerOf(search);
    return { players: await this.bus.request('leaderboard.players', { name, player }) };
  }

  async resolve({ subjects }: SubjectList): Promise<ResolvedSubjects> {
    const ids = await this.bus.request('run-ticket.resolve', [...subjects]);
    return { players: subjects.map((subject, index) => ({ subject, playerId: ids[index] })) };
  }

  private async playerOf(body: PlayerSearch): Promise<{ player: string; name?: string }> {
    if (body.name === undefined) return { player: accountKey(await this.accountOf(body)) };
    const name = visibleName(body.name);
    if (name) return { player: playerKey(name), name };
    throw new Refused('invalid_request', 'name is blank');
  }

  private async accountOf({ playerId, subject }: PlayerSearch): Promise<string> {
    const [id] = subject ? await this.bus.request('run-ticket.resolve', [subject]) : [playerId];
    if (id) return id;
    throw new Refused('not_found', 'No account has this subject');
  }

  /** `name` selects only anonymous players, so the refusal says if an account has that name. */
  private async pointToAccounts(error: unknown, { name }: EraseAct): Promise<never> {
    if (!(name && error instanceof Refused && error.code === 'not_found')) throw error;
    const tidied = tidyName(name);
    const found = await this.bus
      .request('leaderboard.players', { name: tidied }, { withinMs: GATEWAY_WAITS.effectMs })
      .catch(nullIfUnavailable);
    const ids = found?.flatMap((each) =>
      each.playerId && searchKey(each.name) === searchKey(tidied) ? each.playerId : [],
    );
    if (!ids?.length) throw error;
    const hint = `An account has that name; to erase it, send its playerId: ${ids.join(' or ')}`;
    throw new Refused('not_found', `${error.message} ${hint}`);
  }
}

function aimed(
  action: string,
  { name, playerId, subject, runId }: EraseAct,
  aim: Aimed['aim'],
): Aimed {
  return { asked: { action, name, playerId, subject, runId }, aim };
}
