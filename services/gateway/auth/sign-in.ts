import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  GUEST_TOKEN_PREFIX,
  MESSAGE_BYTES,
  type Credential,
  type Me,
  type SigningIn,
} from '#contracts';
import { Batcher, Bus } from '#messaging';
import { Log, Settings } from '#runtime';
import { Deadlines, within, IMPATIENT } from '../http/deadline';
import { orRefuse, Refused } from '../http/refused';
import { readGuestToken } from './guest-token';
import { isJwt, StudioTokens } from './studio-tokens';

/** The prefix of `holderOf` for a studio's player. */
export const STUDIO_HOLDER = 'subject ';

/** Finds the player who holds a bearer token. run-ticket is asked each time, so a replaced token dies at once. */
@Injectable()
export class SignIn {
  private readonly studio: StudioTokens | undefined;
  private readonly signIns = new Batcher(
    (credentials: SigningIn[]) => this.bus.request('run-ticket.sign-in', credentials),
    { ...IMPATIENT, weigh: () => MESSAGE_BYTES.signIn },
  );

  constructor(
    private readonly bus: Bus,
    private readonly deadlines: Deadlines,
    { auth, nameClaim }: Settings,
    log: Log,
  ) {
    this.studio = auth && new StudioTokens(auth, nameClaim, log);
  }

  /** A studio's player gets an account if they have none. */
  async playerOf(token: string, requestId: string): Promise<Me> {
    return (await this.ask(token, requestId, 'use')) as Me;
  }

  /** A visitor's id. It stores nothing, and ignores a wrong token, since the route needs none. */
  async recognise({
    token,
    requestId,
  }: {
    token?: string;
    requestId: string;
  }): Promise<string | undefined> {
    if (!token) return undefined;
    return (await this.ask(token, requestId, 'look').catch(noneIfWrong))?.playerId;
  }

  /** Brings an account into line with its JWT, and ignores a wrong token. */
  async followClaims(token: string, requestId: string): Promise<void> {
    await this.ask(token, requestId, 'use').catch(noneIfWrong);
  }

  /** Revokes the token that asks for an erasure, whatever its `iat` says. */
  async leave(token: string, requestId: string): Promise<void> {
    await this.ask(token, requestId, 'leave');
  }

  /** Tells players apart, for their budgets. Undefined for a token that is wrong. */
  async holderOf(token: string, requestId: string): Promise<string | undefined> {
    if (token.startsWith(GUEST_TOKEN_PREFIX)) {
      const playerId = await this.recognise({ token, requestId });
      return playerId && `guest ${playerId}`;
    }
    const credential = await this.credentialOf(token).catch(noneIfWrong);
    return credential && 'subject' in credential ? STUDIO_HOLDER + credential.subject : undefined;
  }

  private async ask(
    token: string,
    requestId: string,
    purpose: SigningIn['purpose'],
  ): Promise<Pick<Me, 'playerId'>> {
    const deadline = this.deadlines.start();
    const credential = await this.credentialOf(token);
    const asked = { ...credential, commandId: randomUUID(), requestId, purpose };
    return orRefuse(await within(deadline, this.signIns.add(asked)));
  }

  private async credentialOf(token: string): Promise<Credential> {
    if (!token.startsWith(GUEST_TOKEN_PREFIX)) {
      if (this.studio && isJwt(token)) return this.studio.read(token);
      const kinds = this.studio ? 'a guest’s token or a whole JWT' : 'a guest’s token';
      const orNone = token && ', or be left out';
      throw new Refused('unauthorized', `Authorization must be "Bearer" and ${kinds}${orNone}`);
    }
    const credential = readGuestToken(token);
    if (credential) return credential;
    throw new Refused('unauthorized', 'This guest token is cut short or garbled');
  }
}

function noneIfWrong(error: unknown): undefined {
  if (error instanceof Refused && error.code === 'unauthorized') return undefined;
  throw error;
}
