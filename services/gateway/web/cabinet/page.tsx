/** All of a game's page but the game itself and its guide. */
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { followVisitor } from '../account/masthead';
import { NameField } from '../account/name-field';
import { BoardView } from '../boards/board';
import { DailyPanel, useDaily } from '../daily/daily';
import { watchOutbox } from '../../../../libs/kit/browser/post';
import { anonymousName, claimName, currentAccount } from '../../../../libs/kit/browser/visitor';
import { earlierPosts, Tray } from '../posting/tray';
import { announce } from '../../../../libs/kit/browser/changes';
import { formatCount } from '../shell/format';
import { siteUrl } from '../shell/links';
import { Act, show, useGames, useTick } from '../shell/view';
import { BY_CHOICE, type Cabinet } from './cabinet';
import { isInView, listenToPage } from './input';
import { Result } from './result';
import { isMuted, toggleMute } from './sound';

const PACE_REDRAW_MS = 250;

type Props = { cabinet: Cabinet };

/** Attempts are counted by account, so a visitor who has none is asked to claim a name. */
let wantsName = false;

/** `controls` are the game's own, under its screen. */
export function showCabinet(cabinet: Cabinet, hint: string, controls?: () => VNode): void {
  const game = cabinet.game.slug;
  followVisitor();
  watchOutbox();
  listenToPage(cabinet);
  show('overlays', () => {
    const { phase, words, offersSignIn, result } = cabinet;
    const waiting = earlierPosts().filter(
      ({ place, state }) => place === 'tray' && state !== 'settled',
    );
    return (
      <>
        <div class="marquee">
          <p id="prompt" role="status">
            {words || null}
            {offersSignIn && (
              <>
                {' '}
                <a href={siteUrl('/players')}>Sign in</a>
              </>
            )}
          </p>
          {phase === 'attract' && (
            <button id="play" class="primary" onClick={() => cabinet.claim()}>
              Play
            </button>
          )}
          {phase === 'attract' && <DailyButton cabinet={cabinet} id="play-daily" />}
          {phase === 'claiming' && <button onClick={() => cabinet.cancelClaim()}>Cancel</button>}
        </div>
        <PaceNote cabinet={cabinet} />
        {result && (
          <Result key={result.post.run.runId} cabinet={cabinet}>
            {cabinet.ticket?.competition && <DailyButton cabinet={cabinet} />}
          </Result>
        )}
        <div class="cabinet-foot">
          {waiting.length > 0 ? (
            <a id="to-tray" href="#tray">
              {formatCount(waiting.length, 'run')} to post
            </a>
          ) : (
            <p>{hint}</p>
          )}
          {phase === 'playing' && controls?.()}
          {phase === 'playing' && (
            <button id="end" onClick={() => cabinet.end(BY_CHOICE)}>
              End run
            </button>
          )}
          <button id="mute" aria-keyshortcuts="M" onClick={toggleMute}>
            {isMuted() ? 'Unmute' : 'Mute'}
          </button>
        </div>
      </>
    );
  });
  show('standings', () => (
    <>
      <Tray />
      <DailyPanel game={game}>
        <WayIn cabinet={cabinet} />
      </DailyPanel>
      <section class="stack panel">
        <h2 class="label">Leaderboard</h2>
        <BoardView course={{ game, mode: cabinet.modeOf() }} />
      </section>
    </>
  ));
}

function PaceNote({ cabinet: { game, phase, pace } }: Props): VNode {
  useTick(PACE_REDRAW_MS);
  const hasLive = useGames().data?.games.some(({ slug, live }) => live && slug === game.slug);
  const words = (hasLive && phase === 'playing' && pace?.warning()) || null;
  // The title is all that a hidden tab shows.
  const title = (document.hidden && words) || `${game.name} · Replayboard`;
  if (document.title !== title) document.title = title;
  return (
    <p id="pace-note" role="status">
      {words}
    </p>
  );
}

/** Only these buttons spend an attempt, and no game key does. */
function DailyButton({
  cabinet,
  id,
  label,
}: Props & { id?: string; label?: string }): VNode | null {
  const today = useDaily(cabinet.game.slug).data;
  if (today?.status !== 'open' || today.attemptsLeft === 0) return null;
  const play = (): void => {
    wantsName = !currentAccount();
    if (!wantsName) return cabinet.claim(today.slug);
    announce();
    queueMicrotask(() => document.querySelector<HTMLElement>('.way-in :is(input, a)')?.focus());
  };
  // It would drop the run in play.
  const isBusy = cabinet.phase === 'claiming' || cabinet.phase === 'playing';
  return (
    <button id={id} class={label && 'primary'} disabled={isBusy} onClick={play}>
      {label ?? (today.attemptsLeft ? `Daily · ${today.attemptsLeft} left` : 'Daily')}
    </button>
  );
}

function WayIn({ cabinet }: Props): VNode {
  const today = useDaily(cabinet.game.slug).data;
  const guests = useGames().data?.accounts.guests;
  const root = useRef<HTMLDivElement>(null);
  // The panel was not yet there when the browser followed the link.
  useEffect(() => {
    if (location.hash === '#daily' && !isInView(root.current!))
      root.current!.scrollIntoView({ block: 'center' });
  }, []);
  const claimAndPlay = async ({ name }: Record<string, string>): Promise<void> => {
    await claimName(name);
    wantsName = false;
    if (cabinet.phase !== 'playing') cabinet.claim(today?.slug);
  };
  const signIn = <a href={siteUrl('/players')}>Sign in</a>;
  const naming = guests ? (
    <>
      <Act act={claimAndPlay}>
        <NameField label="A name for the Daily" value={anonymousName()} />
        <button class="primary">Claim and play</button>
      </Act>
      <p class="muted">Have one already? {signIn}</p>
    </>
  ) : (
    <p>{signIn} to play the Daily.</p>
  );
  return (
    <div ref={root} class="way-in stack">
      {wantsName && !currentAccount() ? (
        naming
      ) : (
        <DailyButton cabinet={cabinet} label="Play the Daily" />
      )}
    </div>
  );
}
