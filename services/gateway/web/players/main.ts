import type { GameList } from '#client';
import { showAccountLink } from '../account/account-link';
import { type Account, asAccount, currentAccount, signIn } from '../account/visitor';
import { byId, fill, setText } from '../shell/dom';
import type { Who } from '../shell/links';
import { playerName } from '../shell/player-link';
import { client, explain, hasCode, ifFound, patiently } from '../shell/server';
import { accountSettings } from './account-settings';
import { record } from './record';
import { signInPanels, takeLinkedKey } from './sign-in';

const say = (words: string): void => setText(byId('kind'), words);
const query = new URLSearchParams(location.search);

function entitle(who: Who): void {
  document.title = `${who.name} · Replayboard`;
  fill(byId('title'), playerName(who));
}

async function showPlayer(
  asked: { name: string } | { playerId: string },
  { games }: GameList,
): Promise<void> {
  const page = await ifFound(client.player(asked, patiently(say)));
  if (!page) {
    setText(byId('title'), 'No such player');
    return say(
      'name' in asked
        ? 'No anonymous player of that name has a run on the boards.'
        : 'That account has no run on the boards, or is gone.',
    );
  }
  entitle(page);
  say(
    page.playerId
      ? 'An account: only its owner can post these runs.'
      : 'An anonymous player: anyone can post under this name.',
  );
  fill(byId('record'), ...record(page, games));
}

async function showOwn(account: Account, { games }: GameList, news?: string): Promise<void> {
  const me = await asAccount(account, (signedIn) => signedIn.me.get(patiently(say)));
  // It may have been renamed on another device, or by a moderator.
  const current = { ...account, name: me.name };
  if (me.name !== account.name) signIn(current);
  const page = await ifFound(client.player({ playerId: me.playerId }, patiently(say)));
  const played = page !== undefined && page.recentRuns.length > 0;
  entitle(me);
  say(
    news ??
      (played
        ? 'This is your account.'
        : 'This is your account. Play a run, and it will show here.'),
  );
  fill(byId('record'), ...(played ? record(page, games, current) : []));
  fill(byId('account'), accountSettings(current, me, show));
}

function showSignIn(list: GameList, linkedKey?: string, news = ''): void {
  document.title = 'Your name · Replayboard';
  setText(byId('title'), 'Your name');
  say(news);
  fill(byId('record'));
  fill(byId('account'), ...signInPanels(list.accounts, linkedKey, show));
}

/** Draws the page afresh. `news` tells the visitor what has just happened. */
function show(news?: string): void {
  if (news) scrollTo({ top: 0 });
  choosePage(takeLinkedKey(), news).catch((error: unknown) => say(explain(error)));
}

async function choosePage(linkedKey: string | undefined, news?: string): Promise<void> {
  const list = await client.games(patiently(say));
  const account = currentAccount();
  const [playerId, name] = [query.get('playerId'), query.get('name')];
  if (playerId && playerId !== account?.playerId) return showPlayer({ playerId }, list);
  if (name && !playerId) return showPlayer({ name }, list);
  // From here on it is the visitor's own page, whatever becomes of their account.
  query.delete('playerId');
  if (!account || linkedKey) return showSignIn(list, linkedKey, news);
  try {
    await showOwn(account, list, news);
  } catch (error) {
    if (!hasCode(error, 'unauthorized')) throw error;
    showSignIn(list);
  }
}

showAccountLink();
addEventListener('hashchange', () => show());
show();
