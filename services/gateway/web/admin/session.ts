import type { AdminClient, AdminIdentity, AdminRole, Client } from '#client';
import { createClient, ReplayboardError } from '#client';
import { roleCovers } from '#contracts';
import { SITE } from '../shell/links';
import { queries } from '../shell/queries';
import { state, update } from './state';

/** The replay page reads it too, to show a moderator the runs that the public cannot see. */
const TOKEN_KEY = 'replayboard.adminToken';
const IDENTITY_KEY = 'replayboard.adminIdentity';
export const ACTOR_KEY = 'replayboard.adminActor';
/** Longer than the gateway takes to give up. */
const TIMEOUT_MS = 15_000;
const WRONG_TOKEN = 'That is not the admin token.';

export const isSignedIn = (): boolean => sessionStorage.getItem(TOKEN_KEY) !== null;

/** Who the server last said that the token's holder is. */
export const identity = (): AdminIdentity =>
  JSON.parse(sessionStorage.getItem(IDENTITY_KEY) ?? 'null') ?? { name: null, role: 'viewer' };

/** Whether to show the controls that need this role. The server enforces it. */
export const may = (role: AdminRole): boolean => roleCovers(identity().role, role);

/** Who an admin without a name last said that they were. */
export const actor = (): string | undefined =>
  sessionStorage.getItem(ACTOR_KEY)?.trim() || undefined;

/** An operator may have given the token another name or role since it signed in. */
export async function refreshIdentity(): Promise<void> {
  const token = sessionStorage.getItem(TOKEN_KEY);
  // The banner tells of a gateway that does not answer.
  const [now] = await Promise.allSettled([admin().me()]);
  if (now.status === 'rejected' || token !== sessionStorage.getItem(TOKEN_KEY)) return;
  sessionStorage.setItem(IDENTITY_KEY, JSON.stringify(now.value));
  update();
}

/** A client that reads nothing from a cache. `onResponse` is for what only a reply's headers say. */
export function api(onResponse?: (response: Response) => void): Client {
  const adminToken = sessionStorage.getItem(TOKEN_KEY) ?? undefined;
  return createClient(SITE.href, {
    adminToken,
    timeoutMs: TIMEOUT_MS,
    async fetch(url, init) {
      const response = await fetch(url, { ...init, cache: 'no-store' });
      if (response.status === 401 && adminToken === sessionStorage.getItem(TOKEN_KEY))
        signOut('The admin token has changed. Sign in again.');
      if (response.status === 403) void refreshIdentity();
      onResponse?.(response);
      return response;
    },
  });
}

export const admin = (): AdminClient => api().admin;

export async function signIn(adminToken: string): Promise<void> {
  // No token has other characters, and a header could not carry them.
  if (!/^[!-~]+$/.test(adminToken)) throw new RangeError(WRONG_TOKEN);
  const holder = await createClient(SITE.href, { adminToken, timeoutMs: TIMEOUT_MS }).admin.me();
  sessionStorage.setItem(TOKEN_KEY, adminToken);
  sessionStorage.setItem(IDENTITY_KEY, JSON.stringify(holder));
  update({ visit: state.visit + 1, notice: undefined, signedOutFor: undefined });
}

/** Leaves nothing for the next admin at this tab. */
export function signOut(signedOutFor?: string): void {
  for (const key of [TOKEN_KEY, IDENTITY_KEY, ACTOR_KEY]) sessionStorage.removeItem(key);
  for (const { asking } of state.unsettled) asking.abort();
  update({ signedOutFor, asking: undefined, unsettled: [] });
  queries.clear();
}

/** A failed call in the server's own words. A RangeError is a mistake that the page has caught. */
export function explain(error: unknown): string {
  if (error instanceof RangeError) return error.message;
  if (!(error instanceof ReplayboardError)) throw error;
  if (error.code === 'unauthorized') return WRONG_TOKEN;
  return error.problem?.detail ?? 'The gateway cannot be reached.';
}
