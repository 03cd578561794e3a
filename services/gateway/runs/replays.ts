import { Injectable } from '@nestjs/common';
import type { AdminReplay, ReplyOf } from '#contracts';
import { Bus } from '#messaging';
import { SignIn, type Visitor } from '../accounts/sign-in';
import { Deadline } from '../deadline';
import { orRefuse } from '../http/refused';
import { compressed, type CustomReply } from '../http/replies';

/** A run's inputs, for those who may see them. run-ticket decides who that is. */
@Injectable()
export class Replays {
  constructor(
    private readonly bus: Bus,
    private readonly signIn: SignIn,
  ) {}

  async forVisitor(runId: string, visitor: Visitor): Promise<CustomReply> {
    const { restricted, ...replay } = orRefuse(await new Deadline().meet(this.ask(runId, visitor)));
    return compressed(replay, restricted ? 'private, no-store' : 'no-cache');
  }

  /** Also that of a run which is hidden or has no score. */
  async forModerator(runId: string): Promise<AdminReplay> {
    const answer = await this.bus.request('run-ticket.replay', { runId, moderator: true });
    const { restricted, ...replay } = orRefuse(answer);
    return replay;
  }

  /** Most replays are public, so it matters who asks only once one has turned out to be hidden. */
  private async ask(runId: string, visitor: Visitor): Promise<ReplyOf<'run-ticket.replay'>> {
    const asked = { runId, moderator: false };
    const answer = await this.bus.request('run-ticket.replay', asked);
    if (answer.ok || answer.code !== 'replay_hidden') return answer;
    const viewer = await this.signIn.recognise(visitor);
    return viewer ? this.bus.request('run-ticket.replay', { ...asked, viewer }) : answer;
  }
}
