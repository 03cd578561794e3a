import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { accept, GATEWAY_LIMITS, LIMITS, MESSAGE_BYTES, type Answer } from '#contracts';
import { Bus, unpackDocuments, type ReceivedDocument } from '#messaging';
import { Deadlines, within } from '../../http/deadline';
import { orRefuse } from '../../http/refused';
import { BoardBatcher } from './batching';
import type { KeyedQuery } from './boards';

/**
 * Boards as serialised bytes, never stale: a copy is served only after the leaderboard has confirmed
 * it in a check that was sent after the read began. Reads that wait together share one check.
 */
@Injectable()
export class BoardCache {
  private readonly copies = new LRUCache<string, ReceivedDocument>({
    maxSize: GATEWAY_LIMITS.boardCacheBytes,
    // With room for its compressed copy.
    sizeCalculation: ({ body }, key) =>
      body.length + (body.length >> 2) + key.length + MESSAGE_BYTES.cacheEntry,
  });
  /** Checks that have not left yet, and so may still be joined. */
  private readonly unsent = new Map<string, Promise<ReceivedDocument>>();
  private readonly checks = new BoardBatcher(
    (queries: KeyedQuery[], promptly) => this.send(queries, promptly),
    ({ query }) => ({ scope: query, rows: query.limit + LIMITS.podiumRows }),
  );

  constructor(
    private readonly bus: Bus,
    private readonly deadlines: Deadlines,
  ) {}

  read(keyed: KeyedQuery): Promise<ReceivedDocument> {
    return this.unsent.get(keyed.key) ?? this.check(keyed);
  }

  private check(keyed: KeyedQuery): Promise<ReceivedDocument> {
    const check = within(this.deadlines.start(), this.checks.add(keyed)).then(orRefuse);
    this.unsent.set(keyed.key, check);
    // One that timed out in the queue was never sent.
    check.catch(() => this.unsent.get(keyed.key) === check && this.unsent.delete(keyed.key));
    return check;
  }

  private async send(
    queries: KeyedQuery[],
    promptly: boolean,
  ): Promise<Answer<ReceivedDocument>[]> {
    for (const { key } of queries) this.unsent.delete(key);
    const held = queries.map(({ key }) => this.copies.get(key));
    const packed = await this.bus.request(
      'leaderboard.boards',
      queries.map(({ query }, index) => ({ have: held[index]?.etag, promptly, ...query })),
    );
    return unpackDocuments(packed).map((answer, index) => {
      if (!answer.ok) return answer;
      if (!answer.value) return accept(held[index] as ReceivedDocument);
      // A friends' board has one reader, so caching it would only evict the shared ones.
      if (queries[index].query.players) return accept(answer.value);
      const board = { etag: answer.value.etag, body: Buffer.from(answer.value.body) };
      this.copies.set(queries[index].key, board);
      return accept(board);
    });
  }
}
