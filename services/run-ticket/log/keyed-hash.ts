import { createHmac } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Settings } from '#runtime';
import { Tables } from './tables';

/** A hash that only this server can compute, under `ERASURE_KEY` or the key that `migrate` made. */
@Injectable()
export class KeyedHash {
  private key: string | undefined;

  constructor(
    private readonly tables: Tables,
    settings: Settings,
  ) {
    this.key = settings.erasureKey;
  }

  /** Gives the function, which gives hex. */
  async load(): Promise<(text: string) => string> {
    this.key ??= (await this.tables.query((client) => client.erasureKey.findFirst()))?.key;
    const { key } = this;
    if (!key) throw new Error('ERASURE_KEY was set for migrate, so run-ticket needs it too');
    return (text) => createHmac('sha256', key).update(text).digest('hex');
  }
}
