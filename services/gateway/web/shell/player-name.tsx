import type { VNode } from 'preact';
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

/** It stands in for a name that the filter hides, and so leads to no player's page. */
export const isStandIn = ({ name, playerId }: Who): boolean =>
  !playerId && /^Player [\da-f]{8}$/.test(name);

export function PlayerLink({ who }: { who: Who }): VNode {
  if (isStandIn(who)) return <PlayerName who={who} />;
  return (
    <a href={playerUrl(who)}>
      <PlayerName who={who} />
    </a>
  );
}
