import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  GUEST_TOKEN_PREFIX,
  MESSAGE_BYTES,
  type Cause,
  type Credential,
  type Me,
} from '#contracts';
import { Batcher, Bus } from '#messaging';
import { Log, Settings } from '#runtime';
import { Deadline, IMPATIENT } from '../deadline';
import { orRefuse, Refused } from '../http/refused';
import type { Share } from '../http/share';
import { readGuestToken } from './guest-token';
import { isJwt, StudioTokens } from './studio-tokens';

/** A caller who need not be signed in, with their token if they sent one. */
export interface Visitor {
  token?: string;
  requestId: string;
  share: Share;
}

/** Finds whose a bearer token is. run-ticket is asked each time, so a replaced token dies at once. */
@Injectable()
export class SignIn {
  private readonly studio: StudioTokens | undefined;
  private readonly signIns = new Batcher(
    (credentials: (Credential & Cause)[]) => this.bus.request('run-ticket.sign-in', credentials),
    { ...IMPATIENT, weigh: () => MESSAGE_BYTES.signIn },
  );

  constructor(
    private readonly bus: Bus,
    { auth }: Settings,
    log: Log,
  ) {
    this.studio = auth && new StudioTokens(auth, log);
  }

  /** Undefined for a bearer that is no player's token at all, such as a proxy's. */
  async playerOf(token: string, requestId: string): Promise<Me | undefined> {
    const deadline = new Deadline();
    const credential = await this.credentialOf(token);
    if (!credential) return undefined;
    const cause = { commandId: randomUUID(), requestId };
    return orRefuse(await deadline.meet(this.signIns.add({ ...credential, ...cause })));
  }

  /** A visitor's account. A wrong token counts as none, since they are welcome without. */
  async recognise({ token, requestId }: Omit<Visitor, 'share'>): Promise<string | undefined> {
    return token && (await this.playerOf(token, requestId).catch(noneIfWrong))?.playerId;
  }

  /** Tells players apart without making an account. Undefined for a token that is wrong. */
  async holderOf(token: string, requestId: string): Promise<string | undefined> {
    if (token.startsWith(GUEST_TOKEN_PREFIX)) {
      const playerId = await this.recognise({ token, requestId });
      return playerId && `guest ${playerId}`;
    }
    const credential = await this.credentialOf(token).catch(noneIfWrong);
    return credential && 'subject' in credential ? `subject ${credential.subject}` : undefined;
  }

  private async credentialOf(token: string): Promise<Credential | undefined> {
    if (!token.startsWith(GUEST_TOKEN_PREFIX)) {
      return isJwt(token) ? this.studio?.read(token) : undefined;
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
