import type { LoggedEvent } from '#client';
import { type Child, el, fill } from '../shell/dom';
import { moderate } from './confirm';
import { EVENT_NAMES } from './event-labels';
import { field, onSubmit } from './forms';
import { moment, note, page, panel, usersText } from './layout';
import { ban, unban } from './moderations';
import { runLink } from './run-labels';
import { admin } from './session';
import { type Columns, pagedTable } from './table';

const COLUMNS: Columns<LoggedEvent> = {
  Action: ({ type }) => EVENT_NAMES[type],
  Of: subjectOf,
  Reason: ({ data }) => 'reason' in data && usersText(data.reason),
  By: ({ data }) => 'actor' in data && usersText(data.actor),
  When: ({ at }) => moment(at),
};

export function moderationView(): HTMLElement {
  const history = el('div');
  const reload = (): void =>
    fill(
      history,
      pagedTable(COLUMNS, 'Nobody has moderated anything yet.', async (before) => {
        const { events, nextBefore } = await admin().moderation({ before });
        return { items: events, nextBefore };
      }),
    );
  reload();

  const name = el('input', { required: true, pattern: '.*\\S.*', autocomplete: 'off' });
  const banning = el('button', { class: 'danger' }, 'Ban');
  const form = el(
    'form',
    { class: 'controls' },
    field('Player’s name', name),
    banning,
    el('button', {}, 'Unban'),
  );
  onSubmit(form, async (submitter) => {
    await moderate((submitter === banning ? ban : unban)(name.value.trim()));
    reload();
  });

  const help = note(
    'A ban covers every spelling of a name. To disqualify one run, open it under ',
    el('a', { href: '#runs' }, 'Runs'),
    '.',
  );
  return page('Moderation', panel('Players', help, form), panel('History', history));
}

function subjectOf({ type, stream, data }: LoggedEvent): Child {
  if (type === 'GameReverificationRequested') return `every ${data.game} run`;
  if (type === 'PlayerBanned' || type === 'PlayerUnbanned') {
    const href = `#runs?${new URLSearchParams({ name: data.name })}`;
    return el('a', { href }, usersText(data.name));
  }
  const link = runLink(stream.slice('run:'.length));
  return 'submission' in data
    ? el('span', {}, link, ' by ', usersText(data.submission.name))
    : link;
}
