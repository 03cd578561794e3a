import type { ReviewRun } from '#client';
import { el, fill } from '../../shell/dom';
import { formatNumber } from '../../shell/format';
import { competitionLink } from '../competitions/competition-labels';
import { playerLink } from '../players/player-labels';
import { flagsOf, gameOf, isWithheld, paceOf, runLink, scoreOf } from '../runs/run-labels';
import { admin } from '../session';
import { badge, facts, note } from '../ui/layout';
import { failure } from '../ui/loading';
import { showEvidence } from './evidence';

const CAUSES = { winner: 'provisional winner', top: 'top 25', flagged: 'flagged' };

export const causesOf = ({ why }: ReviewRun): HTMLElement =>
  el('span', { class: 'badges' }, ...why.map((cause) => badge(CAUSES[cause])));

/** Fills `parent` with all that there is to judge a run by. It resolves once that has loaded. */
export async function showRun(
  parent: HTMLElement,
  run: ReviewRun,
  signal: AbortSignal,
): Promise<void> {
  const evidence = el('div', { class: 'evidence' }, note('Loading…'));
  const pace = el('span', {}, '–');
  fill(parent, factsOf(run, pace), evidence);
  async function load(): Promise<void> {
    try {
      const detail = await admin().run(run.runId, { signal });
      const replay = isWithheld(detail) ? null : await admin().replay(run.runId, { signal });
      if (signal.aborted) return;
      fill(pace, paceOf(detail));
      if (replay) showEvidence(evidence, run.runId, replay, signal);
      else fill(evidence, note('Only an owner can watch this entry until its round closes.'));
    } catch (error) {
      if (!signal.aborted)
        fill(
          evidence,
          failure(error, () => void load()),
        );
    }
  }
  await load();
}

function factsOf(run: ReviewRun, pace: HTMLElement): HTMLElement {
  const { runId, score, previousScore, rank, competition, round, tickets, copiedFrom } = run;
  return facts([
    ['Player', playerLink(run)],
    ['Score', scoreOf(score, previousScore)],
    ['Game', gameOf(run)],
    rank !== null && ['Rank', formatNumber(rank)],
    ['Here as', causesOf(run)],
    competition !== undefined && ['Competition', competitionLink(competition, round)],
    ['Pace', pace],
    run.flags.length > 0 && ['Flags', flagsOf(run)],
    copiedFrom !== undefined && ['Copied from', runLink(copiedFrom)],
    [
      'Tickets',
      tickets
        ? `${formatNumber(tickets.opened)} opened, ${formatNumber(tickets.dropped)} dropped`
        : 'Not known',
    ],
    ['Run', runLink(runId)],
  ]);
}
