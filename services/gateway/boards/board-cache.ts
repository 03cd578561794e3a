import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { accept, LIMITS, type Answer } from '#contracts';
import { Batcher } from '#messaging';
import { Host } from '#runtime';
import { Deadline, IMPATIENT } from '../deadline';
import { unwrap } from '../http/refused';
import { ROW_BYTES, type KeyedQuery } from './board-query';

const CACHE_BYTES = 16 * 1024 * 1024;
/** What an entry costs beside its body: the key, the tag and the objects that hold them. */
const ENTRY_BYTES = 1000;

export interface CachedBoard {
  etag: string;
  body: Buffer;
}

/**
 * Boards as serialised bytes, never stale: a copy is served only after the leaderboard has vouched
 * for it in a check that was sent after the read began. Reads that wait together share one check.
 */
@Injectable()
export class BoardCache {
  private readonly copies = new LRUCache<string, CachedBoard>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ body }) => body.length + ENTRY_BYTES,
  });
  /** Checks that have not left yet, and so may still be joined. */
  private readonly unsent = new Map<string, Promise<CachedBoard>>();
  private readonly checks = new Batcher((queries: KeyedQuery[]) => this.send(queries), {
    ...IMPATIENT,
    weigh: ({ query }) => (query.limit + LIMITS.podiumRows + 1) * ROW_BYTES,
  });

  constructor(private readonly host: Host) {}

  read(keyed: KeyedQuery): Promise<CachedBoard> {
    return this.unsent.get(keyed.key) ?? this.check(keyed);
  }

  private check(keyed: KeyedQuery): Promise<CachedBoard> {
    const check = new Deadline().meet(this.checks.add(keyed)).then(unwrap);
    this.unsent.set(keyed.key, check);
    // One that timed out in the queue was never sent.
    check.catch(() => this.unsent.get(keyed.key) === check && this.unsent.delete(keyed.key));
    return check;
  }

  private async send(queries: KeyedQuery[]): Promise<Answer<CachedBoard>[]> {
    for (const { key } of queries) this.unsent.delete(key);
    const held = queries.map(({ key }) => this.copies.get(key));
    const answers = await this.host.bus.request(
      'leaderboard.boards',
      queries.map(({ query }, index) => ({ ...query, have: held[index]?.etag })),
    );
    return answers.map((answer, index) => {
      if (!answer.ok) return answer;
      if (!answer.value) return accept(held[index] as CachedBoard);
      const board = { etag: answer.value.etag, body: Buffer.from(answer.value.json) };
      this.copies.set(queries[index].key, board);
      return accept(board);
    });
  }
}
