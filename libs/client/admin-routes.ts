import type { ActOptions } from './idempotency';
import type { Call } from './transport';

/** How the admin's client reaches a path under `/api/admin/`. */
export interface AdminRoutes {
  call<T>(path: string, call?: Call): Promise<T>;
  act<T>(path: string, body: object, options?: ActOptions & Pick<Call, 'method'>): Promise<T>;
}
