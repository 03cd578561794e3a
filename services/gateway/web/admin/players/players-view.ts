import type { ActiveBan } from '#client';
import { el } from '../../shell/dom';
import { offer } from '../acts/confirm';
import { afterActs } from '../acts/outcomes';
import { unban } from '../acts/player-acts';
import { playerAddress, type PlayerChoice } from '../addresses';
import { admin } from '../session';
import { field, onSubmit, requiredText, select } from '../ui/forms';
import { moment, page, panel, usersText } from '../ui/layout';
import { loading } from '../ui/loading';
import { type Columns, PagedTable } from '../ui/table';
import { accountCard, anonymousCard, subjectCard } from './player-card';
import { playerLink } from './player-labels';

/** The ways to find a player, by their field in the address. */
const FINDERS = [
  { by: 'name', label: 'Name', card: anonymousCard },
  { by: 'playerId', label: 'Account id', card: accountCard },
  { by: 'subject', label: 'Subject', card: subjectCard },
];

const BAN_COLUMNS: Columns<ActiveBan> = {
  Player: (ban) => (ban.name ? playerLink(ban) : 'an erased player'),
  By: ({ actor }) => usersText(actor),
  Reason: ({ reason }) => usersText(reason),
  When: ({ at }) => moment(at),
  Undo: (ban) => Boolean(ban.name || ban.playerId) && offer(unban(ban)),
};

export function playersView(query: URLSearchParams, signal: AbortSignal): HTMLElement {
  const finder = FINDERS.find(({ by }) => query.get(by));
  const sought = (finder && query.get(finder.by)) ?? '';
  const by = select(
    FINDERS.map(({ by, label }) => [by, label]),
    finder?.by,
  );
  const text = requiredText({ type: 'search', value: sought });
  const form = el(
    'form',
    { class: 'panel controls', role: 'search' },
    field('Find by', by),
    field('Name, id or subject', text),
    el('button', { class: 'primary' }, 'Find'),
  );
  onSubmit(form, () => {
    location.hash = playerAddress({ [by.value]: text.value.trim() } as PlayerChoice);
  });

  const card = finder && loading(() => finder.card(sought));
  const bans = new PagedTable(BAN_COLUMNS, 'Nobody is banned.', async (before?: number) => {
    const { bans, nextBefore } = await admin().bans({ before });
    return { items: bans, next: nextBefore };
  });
  void bans.load();
  afterActs(signal, () => {
    card?.reload();
    void bans.load();
  });
  return page(
    'Players',
    form,
    card && panel('Player', card.element),
    panel('Banned now', bans.element),
  );
}
