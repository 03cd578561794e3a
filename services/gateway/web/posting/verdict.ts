import type { FinishedRun } from '#client';
import { claimOffer } from '../account/claim-offer';
import { type Child, el } from '../shell/dom';
import { formatNumber } from '../shell/format';
import { playerUrl, runUrl } from '../shell/links';
import { paceLine } from './pace-line';

/** What the server made of a run. `named` is false if the player left the name empty. */
export function verdict(finished: FinishedRun, named: boolean): Child[] {
  const { runId, verifiedScore, rank, playerRank, personalBest, wonPodium, entry } = finished;
  const score = figure('Verified', formatNumber(verifiedScore), 'verified-score good');
  if (rank === null) return [score, 'The boards list only runs that score.'];
  const ranked = finished.competition
    ? 'Daily rank'
    : finished.pace === 'live'
      ? 'Open rank'
      : 'Rank';
  return [
    el(
      'div',
      { class: 'verdict' },
      score,
      figure(ranked, `#${formatNumber(rank)}`, 'verified-rank'),
    ),
    el(
      'p',
      {},
      el('a', { href: playerUrl(entry) }, el('bdi', {}, entry.name)),
      playerRank === null ? '.' : `: player #${formatNumber(playerRank)}.`,
      wonPodium ? ' On the podium!' : personalBest && ' A personal best!',
      ' ',
      el('a', { href: runUrl(runId) }, 'Watch the replay'),
    ),
    paceLine(finished),
    named && !entry.playerId && claimOffer(entry.name),
  ];
}

function figure(label: string, value: string, name: string): HTMLElement {
  return el(
    'p',
    {},
    el('span', { class: 'label' }, label),
    el('strong', { class: `figure ${name}` }, value),
  );
}
