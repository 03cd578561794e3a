import { randomBytes, randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  accept,
  erasedStream,
  nameStream,
  subjectStream,
  type AccountCommand,
  type Answer,
  type BodyOf,
  type Cause,
  type Me,
  type Metadata,
  type SigningIn,
  type StudioCredential,
} from '#contracts';
import {
  accountDecider,
  accountOf,
  accountStream,
  DEAD_TOKEN,
  diedInErasure,
  ERASED_TOKEN,
  heldName,
  nameClaimDecider,
  NO_SUCH_ACCOUNT,
  outcomeOf,
  resetStream,
  streamsOfAccount,
  streamsOfSubject,
  studioDecider,
  type Account,
  type AccountChange,
  type AccountState,
  type KeyedName,
  type Outcome,
  type SignIn,
} from '#domain';
import {
  CommandHandler,
  NameFilters,
  type Answered,
  type Asked,
  type Handled,
  type Handling,
} from '#event-store';
import { Unavailable } from '#messaging';
import { guestNameKey, undisguised } from '#names';
import { Clock, Settings } from '#runtime';
import { KeyedHash } from '../log/keyed-hash';
import { LatestTokens } from './latest-tokens';

/** The commands about accounts, with the ids, names and keys that their deciders cannot make. */
@Injectable()
export class Accounts {
  constructor(
    private readonly handler: CommandHandler,
    private readonly keyedHash: KeyedHash,
    private readonly latestTokens: LatestTokens,
    private readonly nameFilters: NameFilters,
    private readonly clock: Clock,
    private readonly settings: Settings,
  ) {}

  async signIn(credential: SigningIn): Promise<Answer<Me | Pick<Me, 'playerId'>>> {
    if ('playerId' in credential) {
      const { state } = await this.handler.load(accountDecider, () => [
        accountStream(credential.playerId),
      ]);
      const { account } = state.player;
      return account?.tokenHash === credential.tokenHash ? accept(toMe(account)) : DEAD_TOKEN;
    }

    const signIn = await this.signInOf(credential);
    const { purpose } = credential;
    if (purpose === 'look') return this.look(signIn);
    return this.use({ ...signIn, leaves: purpose === 'leave' }, credential);
  }

  /** Makes it if need be. The studio's word is as a token without `iat`, and so outlasts an erasure. */
  async ofSubject(subject: string, cause: Cause): Promise<Answer<Me>> {
    return this.use(await this.signInOf({ subject }), cause);
  }

  async resolve(subject: string): Promise<string | null> {
    const { state } = await this.handler.load(studioDecider, () => [subjectStream(subject)]);
    return state.playerId ?? null;
  }

  /** What players do to their own accounts. */
  async change({ commandId, requestId, ...command }: AccountCommand): Promise<Answer<Me>> {
    const named =
      'name' in command && command.name !== undefined ? await this.chosen(command.name) : undefined;
    const limitedAt = this.settings.rateLimit ? this.clock.now() : undefined;
    const answer = await this.handle({ named, limitedAt, ...command } as AccountChange, {
      commandId,
      requestId,
    });
    if (!answer.ok) return answer;
    const { account } = answer.value.state.player;
    return account ? accept(toMe(account)) : NO_SUCH_ACCOUNT;
  }

  resetName(playerId: string, reason: string, asked: Asked): Promise<Answer<Answered<Outcome>>> {
    const change = { action: 'reset-name', playerId, named: neutralName(), reason } as const;
    return this.handler.once(accountDecider, { ...this.handling(change), ...asked }, (_, events) =>
      outcomeOf(events),
    );
  }

  /** The account is found only after the look for a first answer, so no repeat brings back an erased subject. */
  join(asked: BodyOf<'run-ticket.team'>): Promise<Answer<Answered<string>>> {
    const { subject, team, commandId, requestId } = asked;
    const metadata = { commandId, requestId };
    let { playerId = '' } = asked;
    const find = async (): Promise<string[]> => {
      if (subject && team !== null) {
        const made = await this.ofSubject(subject, metadata);
        if (!made.ok) throw new Unavailable(made.reason);
        playerId = made.value.playerId;
      } else if (subject) playerId = (await this.resolve(subject)) ?? '';
      return [accountStream(playerId)];
    };
    const command = (): AccountChange => ({ action: 'join', playerId, team });
    const handling = { streams: () => [], find, command, metadata, now: this.clock.now() };
    return this.handler.once(accountDecider, handling, () => playerId);
  }

  /** For a name that is held under the key that format 2 gave it. */
  rekey(playerId: string, name: string): Promise<Answer<unknown>> {
    return this.handle({ action: 'rekey', playerId, named: keyed(name) }, {});
  }

  followNameClaim(playerId: string): Promise<Answer<unknown>> {
    return this.handler.handle(nameClaimDecider, {
      streams: ({ player }) => [accountStream(playerId), ...heldName(player.account)],
      command: () => ({ nameClaim: this.settings.nameClaim, standIn: neutralName().name }),
      metadata: {},
      now: this.clock.now(),
    });
  }

  private async signInOf(credential: StudioCredential): Promise<SignIn> {
    const { subject, name, nameClaim, country, team, issuedAt = 0, digest } = credential;
    const hash = await this.keyedHash.load();
    return {
      subject,
      subjectHash: hash(subject),
      claims: { name, nameClaim, country, team, issuedAt },
      tokenHash: digest && hash(digest),
      nameBarredBy: name && resetStream(name, hash),
      newId: randomUUID(),
      newName: neutralName().name,
    };
  }

  /** Stores nothing. A subject without an account gets its erased one's id, for its spent attempts, or an unused id. */
  private async look(signIn: SignIn): Promise<Answer<Pick<Me, 'playerId'>>> {
    const streams = [subjectStream(signIn.subject), erasedStream(signIn.subjectHash)];
    const { state } = await this.handler.load(studioDecider, () => streams);
    if (diedInErasure(state, signIn)) return ERASED_TOKEN;
    return accept({ playerId: state.playerId ?? state.erasedId ?? signIn.newId });
  }

  private async use(signIn: SignIn, cause: Cause): Promise<Answer<Me>> {
    const { name, country, team, issuedAt } = signIn.claims;
    const answer = await this.handler.handle(studioDecider, {
      streams: (state) => streamsOfSubject(state, signIn),
      command: async (state) => {
        const account = accountOf(state);
        if (!account || !(name || country || team !== undefined)) return signIn;
        const superseded = await this.latestTokens.isSuperseded(account.playerId, issuedAt);
        return { ...signIn, superseded };
      },
      metadata: { requestId: cause.requestId },
      now: this.clock.now(),
    });
    if (!answer.ok) return answer;
    const account = accountOf(answer.value.state);
    // If there is no account, it was erased between two reads.
    return account ? accept(toMe(account)) : this.use(signIn, cause);
  }

  /** A name is refused if either its stored form or its typed form is held by another. */
  private async chosen(typed: string): Promise<KeyedName> {
    const name = undisguised(typed)!;
    const reset = resetStream(name, await this.keyedHash.load());
    const isRefused = (await this.nameFilters.current()).refuses(name);
    return { ...keyed(name), isRefused, barredBy: [reset, nameStream(guestNameKey(typed))] };
  }

  private handle(
    change: AccountChange,
    metadata: Metadata,
  ): Promise<Answer<Handled<AccountState>>> {
    return this.handler.handle(accountDecider, { ...this.handling(change), metadata });
  }

  private handling(change: AccountChange): Omit<Handling<AccountState, AccountChange>, 'metadata'> {
    return {
      streams: (state) => streamsOfAccount(state, change),
      command: () => change,
      now: this.clock.now(),
    };
  }
}

function keyed(name: string): KeyedName {
  return { name, nameKey: guestNameKey(name) };
}

function neutralName(): KeyedName {
  return keyed(`Player ${randomBytes(4).toString('hex')}`);
}

function toMe({ playerId, name, country, team, subject, createdAt }: Account): Me {
  const kind = subject === undefined ? 'guest' : 'studio';
  return { playerId, name, country, team, kind, createdAt };
}
