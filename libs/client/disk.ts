import type { DiskUsage, PruneAct, Pruned, PrunedStretch } from '#contracts';
import type { AdminRoutes } from './admin-routes';
import type { CallOptions } from './retries';

export class DiskClient {
  constructor(private readonly routes: AdminRoutes) {}

  /** What takes the disk, and how fast it grows. */
  usage(options?: CallOptions): Promise<DiskUsage> {
    return this.routes.call('disk', options);
  }

  /** Deletes old input logs for good. It takes many requests on a long log, and resolves after the last. */
  async prune(
    act: Omit<PruneAct, 'after'>,
    { onProgress, ...options }: CallOptions & { onProgress?: (soFar: Pruned) => void } = {},
  ): Promise<Pruned> {
    const total = { pruned: 0, bytes: 0, kept: 0 };
    for (let after: number | null = 0; after !== null;) {
      const body: PruneAct = { ...act, after };
      const stretch = await this.routes.call<PrunedStretch>('prune', { ...options, body });
      for (const count of ['pruned', 'bytes', 'kept'] as const) total[count] += stretch[count];
      onProgress?.({ ...total });
      after = stretch.nextAfter;
    }
    return total;
  }
}
