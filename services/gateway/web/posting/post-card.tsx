import type { VNode } from 'preact';
import { formatScore, type PaceReason } from '#client';
import { NameField } from '../account/name-field';
import type { Delay } from '../../../../libs/kit/browser/outbox';
import type { Post, Verdict as Finished } from '../../../../libs/kit/browser/post';
import {
  anonymousName,
  claimName,
  currentAccount,
  isStandIn,
  keyLasts,
} from '../../../../libs/kit/browser/visitor';
import { formatNumber } from '../shell/format';
import { boardUrl, playerUrl, runUrl } from '../shell/links';
import { Act, useGames } from '../shell/view';

const WHY_OPEN: Record<PaceReason, string> = {
  'no-receipts': 'the server did not hear from the game while you played.',
  unsupported: 'this server does not time this game’s runs.',
  'bad-receipt': 'the server could not confirm its own timing of this run.',
  rewound: 'the moves differ from those that the server was told of during play.',
  gap: 'the connection was lost for too long.',
  'too-fast': 'the game’s clock ran ahead of the server’s.',
  'too-slow': 'the connection was too slow for the server to time it.',
  'superhuman-pace': 'the moves came faster than a person can make them.',
};

/** One run, from the name form to the server's verdict. */
export function PostCard({ post }: { post: Post }): VNode {
  const guests = useGames().data?.accounts.guests;
  const { state, note, verdict, run } = post;
  const account = currentAccount();
  const act = async ({ name, claim }: Record<string, string>): Promise<string | void> => {
    if (claim && !name.trim()) return 'Type the name that you want.';
    // First, since a stored run never changes hands.
    if (claim) await claimName(name);
    void post.send(name);
  };
  return (
    <div class="post-card">
      {state === 'unposted' && (
        <Act act={act}>
          {account ? (
            <bdi class="name">{account.name}</bdi>
          ) : (
            <NameField label="Your name" value={anonymousName()} placeholder="anon" />
          )}
          <button class="primary">Post score</button>
          {guests && !account && (
            <button
              name="claim"
              value="yes"
              title="Makes an account, which keeps this run and your next ones"
            >
              Claim name and post
            </button>
          )}
        </Act>
      )}
      <div class="post-status" role="status">
        {note && <p class={state === 'sending' ? '' : 'bad'}>{note}</p>}
        {state === 'failed' && <button onClick={() => void post.send()}>Try again</button>}
        {verdict && <Verdict finished={verdict} delay={run.delay} />}
        {account && !keyLasts() && (
          <p class="bad">This browser cannot keep your name for your next visit.</p>
        )}
      </div>
    </div>
  );
}

/** The rank is among players, as on the board that it opens. */
function Verdict({ finished, delay }: { finished: Finished; delay?: Delay }): VNode {
  const { runId, verifiedScore, rank, playerRank, personalBest, wonPodium, entry } = finished;
  const { competition, pace, paceReason = 'no-receipts' } = finished;
  const game = useGames().data?.games.find(({ slug }) => slug === finished.game);
  const isBehind = paceReason === 'too-slow' || (paceReason === 'gap' && delay === 'long pause');
  const whyOpen =
    delay && isBehind ? `a ${delay} put the game behind the clock.` : WHY_OPEN[paceReason];
  const news = wonPodium
    ? 'On the podium!'
    : personalBest
      ? 'A personal best!'
      : 'Your best still stands.';
  return (
    <>
      <div class="verdict">
        <p>
          <span class="label">Verified</span>
          <strong class="figure verified-score good">
            {formatScore(verifiedScore, game?.scoreFormat)}
          </strong>
        </p>
        {playerRank && (
          <a href={boardUrl({ ...finished, pace: 'open' })} title="Open this board">
            <span class="label">{competition ? 'Daily rank' : 'All-time rank'}</span>
            <strong class="figure verified-rank">#{formatNumber(playerRank)}</strong>
          </a>
        )}
      </div>
      <p>
        {isStandIn(entry) ? (
          `Shown as ${entry.name} until a moderator allows your name`
        ) : (
          <a href={playerUrl(entry)}>
            <bdi>{entry.name}</bdi>
          </a>
        )}
        . {rank ? news : 'The boards list only runs that score.'}{' '}
        <a href={runUrl(runId)}>Watch the replay</a>
      </p>
      <p class="pace-line" hidden={game?.live === false}>
        {pace === 'live' ? <b class="good">Live run: </b> : <b>Open run, not live: </b>}
        {pace === 'live' ? 'played in real time.' : whyOpen}
      </p>
    </>
  );
}
