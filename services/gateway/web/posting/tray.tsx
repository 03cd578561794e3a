import type { VNode } from 'preact';
import { type Post, posts } from '../../../../libs/kit/browser/post';
import { formatNumber } from '../shell/format';
import { PostCard } from './post-card';

/** The visitor's runs that outlived their game-over screen. */
export function earlierPosts(): Post[] {
  return [...posts.values()].filter(
    (post) => post.isVisitors && (post.place === 'tray' || post.place === 'discarded'),
  );
}

export function Tray(): VNode {
  return (
    <aside id="tray" class="tray" aria-label="Earlier runs">
      {earlierPosts().map(slip)}
    </aside>
  );
}

/** A post that is closed while under way goes on, and is shown at the next visit if it failed. */
function slip(post: Post): VNode {
  const { run, state, place } = post;
  const [label, next] =
    state !== 'unposted'
      ? (['Close', 'closed'] as const)
      : place === 'tray'
        ? (['Discard', 'discarded'] as const)
        : (['Undo', 'tray'] as const);
  return (
    <section key={run.runId} class={place === 'tray' ? 'panel' : 'panel discarded'}>
      <header>
        <strong>{`Your earlier ${run.gameName} run: ${formatNumber(run.score)}`}</strong>
        <button onClick={() => post.moveTo(next)}>{label}</button>
      </header>
      {place === 'tray' && <PostCard post={post} />}
    </section>
  );
}
