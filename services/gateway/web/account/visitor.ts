import type { Client } from '#client';
import type { Who } from '../shell/links';
import { client, hasCode } from '../shell/server';
import { load, loadJson, onStoredElsewhere, remove, store } from '../shell/storage';

const ACCOUNT_KEY = 'replayboard.account';
const NAME_KEY = 'replayboard.name';

export interface Account {
  playerId: string;
  name: string;
  token: string;
}

/** The token is dropped once the server has refused it. */
type StoredAccount = Omit<Account, 'token'> & { token?: string };

const listeners = new Set<() => void>();
const announce = (): void => listeners.forEach((listener) => listener());
onStoredElsewhere(ACCOUNT_KEY, announce);
onStoredElsewhere(NAME_KEY, announce);

/** Hears, from any tab, when the visitor's account or name changes or they post a run. */
export function onVisitorChange(listener: () => void): void {
  listeners.add(listener);
}

export function currentAccount(): Account | undefined {
  const stored = loadJson<StoredAccount>(ACCOUNT_KEY);
  return stored?.token ? (stored as Account) : undefined;
}

/** The name of the account whose token has stopped working, if there is one. */
export function lapsedName(): string | undefined {
  const stored = loadJson<StoredAccount>(ACCOUNT_KEY);
  return stored?.token ? undefined : stored?.name;
}

/** Gives whether this browser will remember it at the next visit. */
export function signIn({ playerId, name, token }: Account): boolean {
  const lasts = store(ACCOUNT_KEY, JSON.stringify({ playerId, name, token }));
  announce();
  return lasts;
}

export function signOut(): void {
  remove(ACCOUNT_KEY);
  remove(NAME_KEY);
  announce();
}

export async function claimName(name: string): Promise<boolean> {
  return signIn(await client.createGuest({ name }));
}

/** Makes a call with the account's token. If the server refuses that, the account has lapsed. */
export async function asAccount<T>(
  { token, ...account }: Account,
  call: (signedIn: Client) => Promise<T>,
  base: Client = client,
): Promise<T> {
  try {
    return await call(base.as(token));
  } catch (error) {
    // Another tab may have stored a new token in the meantime.
    if (hasCode(error, 'unauthorized') && currentAccount()?.token === token) {
      store(ACCOUNT_KEY, JSON.stringify(account));
      announce();
    }
    throw error;
  }
}

/** The name under which the visitor last posted without an account. */
export function anonymousName(): string {
  return load(NAME_KEY) ?? '';
}

export function rememberName(name: string): void {
  store(NAME_KEY, name);
}

/** A verdict also tells of a rename on another device. */
export function notePosted({ playerId, name }: Who): void {
  const account = currentAccount();
  if (account && account.playerId === playerId) signIn({ ...account, name });
  else announce();
}

/** Who "you" is on a board. */
export function visitor(): Who | undefined {
  const name = anonymousName().trim();
  return currentAccount() ?? (name ? { name } : undefined);
}
