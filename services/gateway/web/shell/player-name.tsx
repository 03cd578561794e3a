import type { VNode } from 'preact';
import { isStandIn } from '../../../../libs/kit/browser/visitor';
import { playerUrl, type Who } from './links';

/** Drawn and not written, so that no name can imitate it. */
export function Mark({ kind }: { kind: 'account' | 'anonymous' }): VNode {
  return <span class={`mark ${kind}`} role="img" title={kind} aria-label={kind} />;
}

export function PlayerName({ who }: { who: Who }): VNode {
  return (
    <span class="player">
      <Mark kind={who.playerId ? 'account' : 'anonymous'} />
      <bdi class="name">{who.name}</bdi>
    </span>
  );
}

export function PlayerLink({ who }: { who: Who }): VNode {
  if (isStandIn(who)) return <PlayerName who={who} />;
  return (
    <a href={playerUrl(who)}>
      <PlayerName who={who} />
    </a>
  );
}
