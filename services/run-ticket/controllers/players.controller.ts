import { Controller } from '@nestjs/common';
import type { BodyOf, ReplyOf } from '#contracts';
import { Answers } from '#messaging';
import { Log } from '#runtime';
import { Accounts } from '../commands/accounts';
import { Journal } from '../journal/journal';
import { AccountExport } from '../queries/account-export';
import { eachByItself } from './each-by-itself';

@Controller()
export class PlayersController {
  constructor(
    private readonly accounts: Accounts,
    private readonly accountExport: AccountExport,
    private readonly journal: Journal,
    private readonly log: Log,
  ) {}

  @Answers('run-ticket.sign-in')
  signIn(credentials: BodyOf<'run-ticket.sign-in'>): Promise<ReplyOf<'run-ticket.sign-in'>> {
    return eachByItself(credentials, this.log, (credential) => this.accounts.signIn(credential));
  }

  @Answers('run-ticket.account')
  async change(command: BodyOf<'run-ticket.account'>): Promise<ReplyOf<'run-ticket.account'>> {
    const answer = await this.accounts.change(command);
    if (command.action === 'replace-token') await this.journal.tryToCatchUp();
    return answer;
  }

  @Answers('run-ticket.team')
  join(command: BodyOf<'run-ticket.team'>): Promise<ReplyOf<'run-ticket.team'>> {
    return this.accounts.join(command);
  }

  @Answers('run-ticket.resolve')
  resolve(subjects: BodyOf<'run-ticket.resolve'>): Promise<ReplyOf<'run-ticket.resolve'>> {
    return Promise.all(subjects.map((subject) => this.accounts.resolve(subject)));
  }

  @Answers('run-ticket.player-events')
  events({
    playerId,
    after,
  }: BodyOf<'run-ticket.player-events'>): Promise<ReplyOf<'run-ticket.player-events'>> {
    return this.accountExport.page(playerId, after);
  }
}
