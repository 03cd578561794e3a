/** How an account follows what a studio's tokens say of its player. */
import { accept, type ClaimsNoted } from '#contracts';
import { NOTHING_TO_DO, type Decider, type NewEvent } from '../decider';
import {
  accountDecider,
  accountStream,
  heldName,
  join,
  release,
  type AccountState,
} from './account-decider';
import type { Account } from './player';

export type Claims = Omit<ClaimsNoted['data'], 'v' | 'withheld'>;

/** Only a claim that has changed counts, so neither an older token nor the same one undoes a reset. */
export function followToken(account: Account, given: Claims): NewEvent[] {
  const { playerId, claims: known } = account;
  const { name, nameClaim, country = known?.country, team = known?.team, issuedAt } = given;
  if (known && issuedAt < known.issuedAt) return [];

  const stream = accountStream(playerId);
  const events: NewEvent[] = [];
  if (name && name !== known?.name) events.push(...giveName(account, name));
  else if (name && known?.withheld) events.push(...showAgain(account, name));
  if (country && country !== known?.country) {
    events.push({ stream, type: 'CountryChanged', data: { v: 1, playerId, country } });
  }
  const isNewTeam = team !== known?.team;
  if (isNewTeam) events.push(...join(account, team));
  const isNewSource = name && (known?.withheld || nameClaim !== (known?.nameClaim ?? 'name'));
  if (events.length === 0 && !isNewSource && !isNewTeam) return [];
  const naming = name ? { name, nameClaim } : known;
  const data = { ...naming, v: 1, country, team, issuedAt } as const;
  return [...events, { stream, type: 'ClaimsNoted', data }];
}

/** Hides a name that came from a claim other than `nameClaim`, and shows again one that came from it. */
export const nameClaimDecider: Decider<AccountState, { nameClaim?: string; standIn: string }> = {
  ...accountDecider,

  decide({ player: { account } }, { nameClaim, standIn }) {
    if (!account?.claims?.name) return NOTHING_TO_DO;
    const { name } = account.claims;
    const { withheld = false, ...claims } = account.claims;
    const withholds = (claims.nameClaim ?? 'name') !== nameClaim;
    if (withholds === withheld) return NOTHING_TO_DO;

    const hiding = account.name === name ? giveName(account, standIn) : [];
    const data = { ...claims, withheld: withholds || undefined };
    const noted: NewEvent = { stream: accountStream(account.playerId), type: 'ClaimsNoted', data };
    return accept([...(withholds ? hiding : showAgain(account, name)), noted]);
  },
};

function showAgain(account: Account, name: string): NewEvent[] {
  return account.resets.some((reset) => reset.name === name) ? [] : giveName(account, name);
}

/** Such a name need not be unique, so the account lets go of any that it had chosen. */
function giveName(account: Account, name: string): NewEvent[] {
  const { playerId } = account;
  return [
    ...heldName(account).map(release),
    { stream: accountStream(playerId), type: 'PlayerRenamed', data: { v: 1, playerId, name } },
  ];
}
