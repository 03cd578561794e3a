/**
 * Who the visitor is, in storage that all tabs share. A guest's key is the only way into their
 * account, so a new one is saved before it is sent, and an act names the account that it means.
 */
import { type PlayerClient, newSecret, ReplayboardError } from '#client';
import { GUEST_TOKEN_PREFIX } from '../../contracts/vocabulary';
import { client, hasCode } from './server';
import { lasts, load, loadJson, remove, store } from './storage';
import { forget, keptRuns } from './outbox';

const ACCOUNT_KEY = 'replayboard.account';
const CLAIM_KEY = 'replayboard.claim';
const NAME_KEY = 'replayboard.name';
const STAND_IN_KEY = 'replayboard.stand-in';

/** An account by its id, or else the anonymous player of a name. */
export interface Who {
  name: string;
  playerId?: string | null;
}

export interface Account {
  playerId: string;
  name: string;
  token: string;
  /** Of a new key that the server may or may not have yet. */
  nextSecret?: string;
}

/** A refused account loses its name, which may have been erased. `told` says that its player knows. */
type Stored = Partial<Account> & { told?: boolean };
type Claim = { name: string; secret: string };

const stored = (): Stored => loadJson<Stored>(ACCOUNT_KEY) ?? {};
const save = (account: Stored): void => store(ACCOUNT_KEY, JSON.stringify(account));
export const isGuest = ({ token }: Stored): boolean => !!token?.startsWith(GUEST_TOKEN_PREFIX);
export const keyLasts = (): boolean => lasts(ACCOUNT_KEY);

export function currentAccount(): Account | undefined {
  const account = stored();
  return account.token && account.name ? (account as Account) : undefined;
}

/** Whether the server has refused the key that this browser was signed in with. */
export function hasLapsed(): boolean {
  return !!stored().playerId && !currentAccount();
}

/** True only once for each lapse. */
export function takeNewsOfLapse(): boolean {
  const isNews = hasLapsed() && !stored().told;
  if (isNews) save({ ...stored(), told: true });
  return isNews;
}

/** The name under which the visitor last posted without an account. */
export const anonymousName = (): string => load(NAME_KEY)?.trim() ?? '';

export function rememberName(name: string): void {
  if (name.trim() !== anonymousName()) remove(STAND_IN_KEY);
  store(NAME_KEY, name);
}

/** It stands in for a name that the filter hides. The server finds no player by it. */
export const isStandIn = ({ name, playerId }: Who): boolean =>
  !playerId && /^Player [\da-f]{8}$/.test(name);

/** Takes the visitor's name as a board shows it: tidied, or else hidden. */
export const rememberShown = (who: Who): void =>
  store(isStandIn(who) ? STAND_IN_KEY : NAME_KEY, who.name);
export const isOwnStandIn = ({ name }: Who): boolean => name === load(STAND_IN_KEY);

/** Who "you" is on a board. */
export function visitor(): Who | undefined {
  return currentAccount() ?? (anonymousName() ? { name: anonymousName() } : undefined);
}

/** `shown` is the account that the visitor was told this would sign out. */
export async function signIn(token: string, shown: Account | undefined): Promise<void> {
  const { playerId, name } = await client.as(token).me.get();
  expectSignedIn(shown);
  if (shown && shown.playerId !== playerId) signOut(shown);
  save({ playerId, name, token });
}

/** The next person finds no name, and no run that they could post as their own. */
export function signOut(account: Account): void {
  expectSignedIn(account);
  [ACCOUNT_KEY, CLAIM_KEY, NAME_KEY, STAND_IN_KEY].forEach(remove);
  for (const run of keptRuns()) if (!run.account && run.name === undefined) forget(run);
}

export async function claimName(name: string): Promise<void> {
  expectSignedIn(undefined);
  const earlier = loadJson<Claim>(CLAIM_KEY);
  if (earlier && earlier.name !== name) {
    await finishClaim().catch(unlessRefused);
    const account = currentAccount();
    if (account) return rename(account, name);
  }
  if (!load(CLAIM_KEY)) store(CLAIM_KEY, JSON.stringify({ name, secret: newSecret() }));
  await finishClaim();
}

export async function rename(account: Account, name: string): Promise<void> {
  noteName(await asAccount(account, ({ me }) => me.update({ name })));
}

export async function replaceKey(account: Account): Promise<void> {
  expectSignedIn(account);
  save({ nextSecret: newSecret(), ...stored() });
  await finishReplacing();
}

export async function erase(account: Account): Promise<void> {
  await asAccount(account, ({ me }) => me.erase());
  for (const run of keptRuns()) if (run.account?.playerId === account.playerId) forget(run);
  if (stored().playerId !== account.playerId) return;
  // A check of the account may have met the erasure first.
  save(account);
  signOut(account);
}

/** Finishes an act whose reply was lost, and learns what was done to the account elsewhere. */
export async function checkAccount(): Promise<void> {
  if (!currentAccount()) await finishClaim().catch(unlessRefused);
  await finishReplacing().catch(unlessRefused);
  const account = stored();
  if (account.token) await asAccount(account, ({ me }) => me.get()).then(noteName, unlessRefused);
  else if (account.name) save({ playerId: account.playerId });
}

/** Makes a call with the account's newest key. If the server refuses that, the account has lapsed. */
export async function asAccount<T>(
  account: Stored,
  call: (signedIn: PlayerClient) => Promise<T>,
  base: PlayerClient = client,
): Promise<T> {
  const { playerId, token } = stored();
  if (playerId !== account.playerId) throw changedElsewhere();
  try {
    return await call(base.as(token));
  } catch (error) {
    if (!hasCode(error, 'unauthorized')) throw error;
    await finishReplacing().catch(unlessRefused);
    const now = stored();
    if (now.playerId === playerId && now.token !== token) return asAccount(account, call, base);
    if (now.playerId === playerId && now.name) {
      // A guest's key is tried again later, since a server that is being restored may yet know it.
      save({ playerId, token: isGuest(now) ? token : undefined });
      remove(NAME_KEY);
    }
    throw error;
  }
}

async function finishClaim(): Promise<void> {
  const claim = loadJson<Claim>(CLAIM_KEY);
  if (!claim) return;
  const isPending = (): boolean => loadJson<Claim>(CLAIM_KEY)?.secret === claim.secret;
  const guest = await client.createGuest(claim).catch((error: unknown) => {
    if (isRefusal(error) && isPending()) remove(CLAIM_KEY);
    throw error;
  });
  if (!isPending()) return;
  if (currentAccount()?.playerId !== guest.playerId) expectSignedIn(undefined);
  save(guest);
  remove(CLAIM_KEY);
}

async function finishReplacing(): Promise<void> {
  const { token, nextSecret: secret } = stored();
  if (!secret) return;
  const settle = (change: Stored): void => {
    if (stored().nextSecret === secret) save({ ...stored(), ...change, nextSecret: undefined });
  };
  try {
    settle(await client.as(token).me.replaceToken({ secret }));
  } catch (error) {
    if (isRefusal(error)) settle({});
    throw error;
  }
}

function noteName({ playerId, name }: Who): void {
  const account = stored();
  if (account.playerId === playerId && account.name !== name)
    save({ ...account, name, told: false });
}

function expectSignedIn(account: Account | undefined): void {
  if (currentAccount()?.playerId !== account?.playerId) throw changedElsewhere();
}

function changedElsewhere(): Error {
  return new ReplayboardError(
    'forbidden',
    'Another tab has signed in or out, so nothing was changed.',
    { retryable: false },
  );
}

/** After any other failure, the act may have happened. */
function isRefusal(error: unknown): boolean {
  return hasCode(
    error,
    'unauthorized',
    'forbidden',
    'invalid_request',
    'name_taken',
    'name_refused',
  );
}

function unlessRefused(error: unknown): void {
  if (!isRefusal(error)) throw error;
}
