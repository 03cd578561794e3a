import type { AdminRunDetail, LoggedEvent } from '#client';
import { el, fill } from '../shell/dom';
import { moderate, type Moderation } from './confirm';
import { EVENT_NAMES, gistOf } from './event-labels';
import { button } from './forms';
import { facts, moment, note, page, panel, usersText } from './layout';
import { ban, disqualify, reinstate, reverify, unban } from './moderations';
import { flagsOf, scoreOf, statusOf } from './run-labels';
import { admin } from './session';
import { failure } from './table';

const RECHECK_MS = 2000;

export function runView(runId: string, signal: AbortSignal): HTMLElement {
  const body = el('div', { class: 'stack' }, note('Loading…'));
  let shown: string | undefined;
  let recheck: number | undefined;

  async function load(): Promise<void> {
    clearTimeout(recheck);
    try {
      const run = await admin().run(runId, { signal });
      if (awaitsVerdict(run)) recheck = setTimeout(() => void load(), RECHECK_MS);
      if (shown !== JSON.stringify(run)) draw(run);
      shown = JSON.stringify(run);
    } catch (error) {
      shown = undefined;
      if (!signal.aborted)
        fill(
          body,
          failure(error, () => void load()),
        );
    }
  }

  function draw(run: AdminRunDetail): void {
    const buttons = (): Element[] => [...body.querySelectorAll('button')];
    const focused = buttons().indexOf(document.activeElement!);
    const events = el('ol', { class: 'events' }, ...run.events.map(eventItem));
    fill(body, panel('Summary', summaryOf(run), actionsOn(run, load)), panel('Events', events));
    (buttons()[focused] as HTMLElement | undefined)?.focus();
  }

  void load();
  return page('Run', note(el('code', {}, runId)), body);
}

function awaitsVerdict({ events }: AdminRunDetail): boolean {
  const last = (...types: LoggedEvent['type'][]): number =>
    events.findLastIndex(({ type }) => types.includes(type));
  return last('RunSubmitted', 'ReverificationRequested') > last('RunVerified', 'RunFailed');
}

function summaryOf(run: AdminRunDetail): HTMLElement {
  const { name } = run;
  return facts([
    [
      'Player',
      name === null
        ? '–'
        : el('a', { href: `#runs?${new URLSearchParams({ name })}` }, usersText(name)),
    ],
    ['Game', `${run.game}, rules ${run.rulesVersion}`],
    ['Score', scoreOf(run.score, run.previousScore)],
    ['Status', statusOf(run)],
    ['Flags', flagsOf(run)],
    [name === null ? 'Opened' : 'Submitted', moment(run.createdAt)],
  ]);
}

function actionsOn(
  { runId, name, status, banned, score }: AdminRunDetail,
  reload: () => Promise<void>,
): HTMLElement {
  if (name === null) return note('Nothing has been submitted on this ticket.');
  const offer = (action: Moderation, label = action.verb): HTMLElement =>
    button(label, () => void moderate(action).then(reload), action.danger ? 'danger' : undefined);
  return el(
    'div',
    { class: 'actions' },
    // In this tab, since only it holds the token that a withdrawn run's replay needs.
    score !== null && el('a', { class: 'button primary', href: `/runs/${runId}` }, 'Watch replay'),
    offer(reverify(runId)),
    offer(status === 'disqualified' ? reinstate(runId) : disqualify(runId)),
    banned ? offer(unban(name), 'Unban player') : offer(ban(name), 'Ban player'),
  );
}

function eventItem(event: LoggedEvent): HTMLElement {
  return el(
    'li',
    {},
    el('h3', {}, EVENT_NAMES[event.type]),
    gistOf(event),
    el(
      'details',
      {},
      el('summary', {}, `${event.type} at position ${event.position}, `, moment(event.at)),
      el('pre', { tabindex: 0 }, JSON.stringify(event.data, null, 2)),
    ),
  );
}
