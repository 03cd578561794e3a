import type { VNode } from 'preact';
import { formatScore, type GameSummary } from '#client';
import { type Post, posts } from '../../../../libs/kit/browser/post';
import { useGames } from '../shell/view';
import { PostCard } from './post-card';

/** The visitor's runs that outlived their game-over screen. */
export function earlierPosts(): Post[] {
  return [...posts.values()].filter(
    (post) => post.isVisitors && (post.place === 'tray' || post.place === 'discarded'),
  );
}

export function Tray(): VNode {
  const games = useGames().data?.games ?? [];
  return (
    <aside id="tray" class="tray" aria-label="Earlier runs">
      {earlierPosts().map((post) => slip(post, games))}
    </aside>
  );
}

/** A post that is closed while under way goes on, and is shown at the next visit if it failed. */
function slip(post: Post, games: GameSummary[]): VNode {
  const { run, state, place } = post;
  const format = games.find(({ name }) => name === run.gameName)?.scoreFormat;
  const [label, next] =
    state !== 'unposted'
      ? (['Close', 'closed'] as const)
      : place === 'tray'
        ? (['Discard', 'discarded'] as const)
        : (['Undo', 'tray'] as const);
  return (
    <section key={run.runId} class={place === 'tray' ? 'panel' : 'panel discarded'}>
      <header>
        <strong>{`Your earlier ${run.gameName} run: ${formatScore(run.score, format)}`}</strong>
        <button onClick={() => post.moveTo(next)}>{label}</button>
      </header>
      {place === 'tray' && <PostCard post={post} />}
    </section>
  );
}
