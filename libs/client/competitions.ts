import type {
  Competition,
  CompetitionChange,
  CompetitionList,
  Finalization,
  NewCompetition,
  OptionalGrounds,
} from '#contracts';
import type { AdminRoutes } from './admin-routes';
import type { ActOptions } from './idempotency';
import type { CallOptions } from './retries';

const pathOf = (slug: string): string => `competitions/${encodeURIComponent(slug)}`;

/** What an admin does with competitions. */
export class CompetitionsClient {
  constructor(private readonly routes: AdminRoutes) {}

  create(competition: NewCompetition, options?: ActOptions): Promise<Competition> {
    return this.routes.act('competitions', competition, options);
  }

  /** The cancelled ones too. */
  list(options?: CallOptions): Promise<CompetitionList> {
    return this.routes.call('competitions', options);
  }

  /** Only before it opens. Null takes an optional field away. */
  change(slug: string, change: CompetitionChange, options?: ActOptions): Promise<Competition> {
    return this.routes.act(pathOf(slug), change, { ...options, method: 'PATCH' });
  }

  cancel(slug: string, grounds: OptionalGrounds = {}, options?: ActOptions): Promise<Competition> {
    return this.routes.act(`${pathOf(slug)}/cancel`, grounds, options);
  }

  /** Makes a closed round final: by default, the earliest that is not. */
  finalize(slug: string, which: Finalization = {}, options?: ActOptions): Promise<Competition> {
    return this.routes.act(`${pathOf(slug)}/finalize`, which, options);
  }
}
