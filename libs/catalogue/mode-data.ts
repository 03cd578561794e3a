import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { GAME_LIMITS, MESSAGE_BYTES } from '#contracts';
import { Bus } from '#messaging';

/** Fetches the data of published modes, and keeps that of the latest. A hash's data never changes. */
@Injectable()
export class ModeData {
  private readonly kept = new LRUCache<string, { data: unknown }>({
    maxSize: GAME_LIMITS.keptModeDataBytes,
    ignoreFetchAbort: true,
    fetchMethod: async (hash, _, { options }) => {
      const json = await this.bus.request('run-ticket.mode-data', hash);
      if (json === null) return undefined;
      options.size = json.length + MESSAGE_BYTES.cacheEntry;
      return { data: JSON.parse(json) as unknown };
    },
  });

  constructor(private readonly bus: Bus) {}

  /** Undefined if the log has none with this hash. */
  async get(hash: string): Promise<unknown> {
    return (await this.kept.fetch(hash))?.data;
  }
}
