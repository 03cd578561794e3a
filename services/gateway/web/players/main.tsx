import type { VNode } from 'preact';
import { followVisitor } from '../account/masthead';
import { type Account, currentAccount } from '../../../../libs/kit/browser/visitor';
import { announce } from '../../../../libs/kit/browser/changes';
import { PlayerName } from '../shell/player-name';
import { address, show, Trouble } from '../shell/view';
import { AccountSettings } from './account-settings';
import { Record, usePlayer } from './record';
import { SignIn, takeLinkedKey } from './sign-in';

let linkedKey = takeLinkedKey();
/** What has just become of the account that was signed in. */
let news: VNode | string = '';

function tell(words: typeof news): void {
  [news, linkedKey] = [words, undefined];
  history.replaceState(null, '', location.pathname);
  scrollTo({ top: 0 });
  announce();
}

function page(): VNode {
  const [{ playerId, name }] = address();
  const account = currentAccount();
  if (playerId && playerId !== account?.playerId) return <Player who={{ playerId }} />;
  if (name && !playerId) return <Player who={{ name }} />;
  if (account && !linkedKey) {
    news = '';
    return <Player key={account.playerId} who={{ playerId: account.playerId }} own={account} />;
  }
  document.title = 'Your name · Replayboard';
  return (
    <>
      <h1>Your name</h1>
      <p role="status">{news || null}</p>
      <SignIn linkedKey={linkedKey} onSignedIn={() => tell('')} />
    </>
  );
}

/** An account's controls need no board, so they are there whatever becomes of its record. */
function Player({
  who,
  own,
}: {
  who: { name: string } | { playerId: string };
  own?: Account;
}): VNode {
  const { data, error } = usePlayer(who);
  const known = own ?? data;
  const [found, missing] =
    'name' in who
      ? [
          'An anonymous player: anyone can post under this name.',
          'No anonymous player of that name has a run on the boards.',
        ]
      : [
          'An account: only its owner can post these runs.',
          'That account has no run on the boards, or is gone.',
        ];
  const yours = `This is your account.${data?.recentRuns.length === 0 ? ' Play a run, and it will show here.' : ''}`;
  document.title = `${known?.name ?? 'Player'} · Replayboard`;
  return (
    <>
      <h1>{known ? <PlayerName who={known} /> : data === null && 'No such player'}</h1>
      <p class="muted">{own ? yours : data ? found : data === null ? missing : 'Loading…'}</p>
      {data?.team && (
        <p>
          In the team <bdi>{data.team}</bdi>.
        </p>
      )}
      <Trouble error={error} />
      {/* The reply's name may be a stand-in, by which nothing more can be asked. */}
      {!!data?.recentRuns.length && <Record page={{ ...data, ...who }} />}
      {own && <AccountSettings account={own} onGone={tell} />}
    </>
  );
}

addEventListener('hashchange', () => {
  linkedKey = takeLinkedKey();
  announce();
});
followVisitor();
show('page', page);
