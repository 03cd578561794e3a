import { randomBytes, randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  accept,
  refuse,
  subjectStream,
  type AccountCommand,
  type Answer,
  type Cause,
  type Credential,
  type Me,
  type Metadata,
} from '#contracts';
import { guestNameKey } from '#names';
import { Clock, Settings } from '#runtime';
import { CommandHandler, type Handled } from '../commands/command-handler';
import { KeyedHash } from '../log/keyed-hash';
import {
  accountDecider,
  accountStream,
  NO_SUCH_ACCOUNT,
  streamsOfAccount,
  type AccountChange,
  type AccountState,
  type KeyedName,
} from './account-decider';
import type { Account } from './player';
import { accountOf, streamsOfSubject, studioDecider } from './studio-decider';

const WRONG_TOKEN = refuse('unauthorized', 'This player token is wrong, replaced or erased.');

/** The commands about accounts, with the ids, names and keys that their deciders cannot make. */
@Injectable()
export class Accounts {
  constructor(
    private readonly handler: CommandHandler,
    private readonly keyedHash: KeyedHash,
    private readonly clock: Clock,
    private readonly settings: Settings,
  ) {}

  async signIn(credential: Credential & Cause): Promise<Answer<Me>> {
    if ('playerId' in credential) {
      const { state } = await this.handler.load(accountDecider, () => [
        accountStream(credential.playerId),
      ]);
      const { account } = state.player;
      return account?.tokenHash === credential.tokenHash ? accept(toMe(account)) : WRONG_TOKEN;
    }

    const { subject, name, country, issuedAt = 0, requestId } = credential;
    const signIn = {
      subject,
      subjectHash: (await this.keyedHash.load())(subject),
      claims: { name, country, issuedAt },
      newId: randomUUID(),
      newName: neutralName().name,
    };
    const answer = await this.handler.handle(studioDecider, {
      streams: (state) => streamsOfSubject(state, signIn),
      command: () => signIn,
      metadata: { requestId },
      now: this.clock.now(),
    });
    const account = answer.ok ? accountOf(answer.value.state) : undefined;
    // Without one, it was erased between two reads, and now starts afresh.
    return account ? accept(toMe(account)) : this.signIn(credential);
  }

  async resolve(subject: string): Promise<string | null> {
    const { state } = await this.handler.load(studioDecider, () => [subjectStream(subject)]);
    return state.playerId ?? null;
  }

  /** What players do to their own accounts. */
  async change({ commandId, requestId, ...command }: AccountCommand): Promise<Answer<Me>> {
    const named = 'name' in command && command.name !== undefined ? keyed(command.name) : undefined;
    const limitedAt = this.settings.rateLimit ? this.clock.now() : undefined;
    const answer = await this.handle({ named, limitedAt, ...command } as AccountChange, {
      commandId,
      requestId,
    });
    if (!answer.ok) return answer;
    const { account } = answer.value.state.player;
    return account ? accept(toMe(account)) : NO_SUCH_ACCOUNT;
  }

  resetName(
    playerId: string,
    reason: string,
    metadata: Metadata,
  ): Promise<Answer<Handled<AccountState>>> {
    return this.handle({ action: 'reset-name', playerId, named: neutralName(), reason }, metadata);
  }

  private handle(
    change: AccountChange,
    metadata: Metadata,
  ): Promise<Answer<Handled<AccountState>>> {
    return this.handler.handle(accountDecider, {
      streams: (state) => streamsOfAccount(state, change),
      command: () => change,
      metadata,
      now: this.clock.now(),
    });
  }
}

function keyed(name: string): KeyedName {
  return { name, nameKey: guestNameKey(name) };
}

function neutralName(): KeyedName {
  return keyed(`Player ${randomBytes(4).toString('hex')}`);
}

function toMe({ playerId, name, country, subject, createdAt }: Account): Me {
  return { playerId, name, country, kind: subject === undefined ? 'guest' : 'studio', createdAt };
}
