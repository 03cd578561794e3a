import { useQuery } from '@tanstack/preact-query';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { BoardFilter, Row } from '#client';
import { LIMITS } from '#contracts';
import { isYours } from '../boards/rows';
import { worthOf } from '../../../../libs/kit/browser/outbox';
import type { Post } from '../../../../libs/kit/browser/post';
import { isStandIn, visitor } from '../../../../libs/kit/browser/visitor';
import { PostCard } from '../posting/post-card';
import { formatNumber } from '../shell/format';
import { boardUrl, playerQuery } from '../shell/links';
import { Score } from '../shell/score';
import { client, ifFound } from '../shell/server';
import type { Cabinet } from './cabinet';

/** A player is still tapping for a moment after the end. */
const SETTLE_MS = 700;

/** The game-over screen. `children` are further ways to play again. */
export function Result({
  cabinet,
  children,
}: {
  cabinet: Cabinet;
  children: ComponentChildren;
}): VNode {
  const { post, title, reason, progress } = cabinet.result!;
  const { game, mode, competition, round } = cabinet.ticket!;
  const [settling, setSettling] = useState(true);
  const root = useRef<HTMLElement>(null);
  useLayoutEffect(() => void setTimeout(() => setSettling(false), SETTLE_MS), []);
  // Never the name field: W, A, S and D would land in it, and a phone would raise its keyboard.
  useLayoutEffect(() => root.current!.focus({ preventScroll: true }), [post.state === 'unposted']);

  const onKeyDown = (event: KeyboardEvent): void => {
    const onBackground = event.target === root.current;
    // Keeps the game's keys, if they are still being pressed, from scrolling or pressing anything.
    const isStray = (onBackground ? /^(Space|Enter|Arrow)/ : /^(Space|Enter)/).test(event.code);
    if (isStray && (onBackground || event.repeat)) event.preventDefault();
    if (onBackground && event.key === 'Enter') root.current!.querySelector('input')?.focus();
  };
  return (
    <section
      id="result"
      ref={root}
      class={settling ? 'result settling' : 'result'}
      tabIndex={-1}
      aria-labelledby="result-title result-score"
      onKeyDown={onKeyDown}
    >
      <div>
        <h2 id="result-title" class="label">
          {title}
        </h2>
        <p id="result-score">
          <Score of={post.run.score} game={game} />
        </p>
        <p class="muted">{(post.state === 'unposted' && reason) || progress}</p>
        {post.isVisitors && (
          <NextToBeat
            post={post}
            board={competition ? { game, competition, round } : { game, mode }}
          />
        )}
      </div>
      {post.isVisitors ? (
        <PostCard post={post} />
      ) : (
        <p class="post-card">This run’s player has been signed out.</p>
      )}
      <div class="again">
        <button id="again" aria-keyshortcuts="R" onClick={() => cabinet.claim()}>
          Play again{' '}
          <kbd class="for-keys" aria-hidden="true">
            R
          </kbd>
        </button>
        {children}
      </div>
    </section>
  );
}

/** Far down a board, it is known only once the run is posted. */
function NextToBeat({ post, board }: { post: Post; board: BoardFilter }): VNode | null {
  const entry = post.verdict?.entry;
  const who = entry && !isStandIn(entry) ? entry : visitor();
  const { data: rows = [] } = useQuery({
    queryKey: ['rivals', post.run.runId, post.state === 'settled'],
    async queryFn(): Promise<(Row & { isLast: boolean })[]> {
      const [top, around] = await Promise.all([
        client.scores({ ...board, per: 'player', limit: LIMITS.pageRows }),
        who && ifFound(client.around({ ...board, ...playerQuery(who) })),
      ]);
      return [...top.scores, ...(around?.scores ?? [])].map((row) => ({
        ...row,
        isLast: row.rank === top.total,
      }));
    },
  });
  const own = rows.find((row) =>
    post.verdict ? row.rank === post.verdict.playerRank : isYours(row),
  );
  const isAhead = (row: Row): boolean =>
    (!own || row.rank < own.rank) &&
    (!!post.verdict || worthOf({ ...post.run, score: row.score }) >= worthOf(post.run));
  const next = rows.filter(isAhead).sort((a, b) => b.rank - a.rank)[0];
  if (!next || !(next.isLast || rows.some(({ rank }) => rank === next.rank + 1))) return null;
  return (
    <p class="next-to-beat">
      Next to beat: <bdi>{next.name}</bdi> with <Score of={next.score} game={board.game} />,{' '}
      <a href={boardUrl(board)}>
        #{formatNumber(next.rank)} {board.competition ? 'in the Daily' : 'of all time'}
      </a>
    </p>
  );
}
