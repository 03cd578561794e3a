import {
  type ActOptions,
  type PlayerClient,
  createPlayerClient,
  type OpenRun,
  type Ticket,
} from '#client';
import { client } from './server';
import { asAccount, currentAccount } from './visitor';

/** A run ends this long before its ticket does, to leave time for posting it. */
const POSTING_MARGIN_MS = 5 * 60_000;
/** An entry's ticket ends with its round, and its player has no name to type. */
const ENTRY_MARGIN_MS = 30_000;
/** The `Date` header is cut to whole seconds. */
const DATE_PRECISION_MS = 1000;

export interface HeldTicket extends Ticket {
  modeData?: unknown;
  params?: unknown;
  ageMs(): number;
  nearlyExpired(): boolean;
}

/**
 * Opens a ticket, or takes one that the studio's server opened, and fetches its level. Its life is
 * measured on the server's clock, since a visitor's may be hours out.
 */
export async function takeTicket(
  wanted: OpenRun | Ticket,
  options: ActOptions,
): Promise<HeldTicket> {
  let serverNow = NaN;
  const noteDate = async (url: string, init: RequestInit): Promise<Response> => {
    const response = await fetch(url, init);
    serverNow = Date.parse(response.headers.get('date') ?? '') + DATE_PRECISION_MS;
    return response;
  };
  const dated = createPlayerClient(client.url, { fetch: noteDate });
  const open = (opener: PlayerClient): Promise<Ticket & { modeHash?: string }> =>
    'runId' in wanted
      ? opener.run(wanted.runId, options).then(() => wanted)
      : opener.openRun(wanted, options);
  const account = currentAccount();
  const ticket = await (account ? asAccount(account, open, dated) : open(dated));

  const lifeMs = Date.parse(ticket.expiresAt) - (serverNow || Date.now());
  const marginMs = ticket.competition ? ENTRY_MARGIN_MS : POSTING_MARGIN_MS;
  // An operator may set a life shorter than the margin, which would leave no time to play.
  const playMs = Math.max(lifeMs - marginMs, lifeMs / 2);
  const taken = { wall: Date.now(), steady: performance.now() };
  // The steady clock stops while a device sleeps, and the wall clock can be set back.
  const ageMs = (): number => Math.max(Date.now() - taken.wall, performance.now() - taken.steady);
  const level = ticket.modeHash ? await client.mode(ticket.game, ticket.mode!, options) : undefined;
  return { ...ticket, modeData: level?.data, ageMs, nearlyExpired: () => ageMs() >= playMs };
}
