import type { Competition, GameSummary } from '#client';
import { el } from '../../shell/dom';
import { formatNumber } from '../../shell/format';
import { client } from '../../shell/server';
import { actForm } from '../acts/act-form';
import { askToFinalize, cancel } from '../acts/competition-acts';
import { lastActor, offer } from '../acts/confirm';
import { afterActs, type Send } from '../acts/outcomes';
import { reviewAddress } from '../addresses';
import { runLink } from '../runs/run-labels';
import { admin, api, may } from '../session';
import { downloadForm } from '../ui/download';
import { actions, button } from '../ui/forms';
import { badge, facts, foldedPanel, formatSpan, note, page, panel, usersText } from '../ui/layout';
import { loading } from '../ui/loading';
import { type Columns, type Page, PagedTable } from '../ui/table';
import { roundStatus, zonedMoment } from './competition-labels';
import { termsFields } from './terms-fields';

/** Each round takes a request. */
const ROUNDS_PER_PAGE = 7;

const ROUND_COLUMNS: Columns<Competition> = {
  Round: ({ round, mode }) =>
    el('span', {}, round, mode !== undefined && usersText(`\u00a0· ${mode}`)),
  Status: (round) =>
    el(
      'span',
      { class: 'badges' },
      roundStatus(round),
      round.standings.length > 1 && badge('amended'),
    ),
  Opens: ({ opensAt, timeZone }) => zonedMoment(opensAt, timeZone),
  Closes: ({ closesAt, timeZone }) => zonedMoment(closesAt, timeZone),
  Winner({ standings }) {
    const winner = standings.at(-1)?.top[0];
    return winner && el('span', {}, runLink(winner.runId), ` with ${formatNumber(winner.score)}`);
  },
  Finish: (round) =>
    (round.status === 'provisional' || round.status === 'closed') &&
    actions(
      round.status === 'provisional' &&
        el('a', { class: 'button', href: reviewAddress(round.game) }, 'Review'),
      may('owner') && button('Finalize', () => askToFinalize(round)),
    ),
  Board: ({ slug, round, rulesVersion }) =>
    rulesVersion !== null &&
    downloadForm('Download CSV', [], (client) => client.exportBoard({ competition: slug, round })),
};

export function competitionView(slug: string, signal: AbortSignal): HTMLElement {
  const rounds = new PagedTable(ROUND_COLUMNS, 'It has no rounds.', (from?: number) =>
    roundsFrom(slug, from),
  );
  const body = loading(async () => {
    const [competition, { games }] = await Promise.all([api().competition(slug), client.games()]);
    const { status, round } = competition;
    const isOver = status === 'cancelled' || (status === 'final' && !competition.repeat);
    void rounds.load();
    return [
      panel(
        'Terms',
        termsOf(competition),
        !isOver && may('owner') && actions(offer(cancel(competition), 'Cancel competition')),
      ),
      status === 'upcoming' &&
        round === 1 &&
        may('owner') &&
        foldedPanel('Change it', changeForm(games, competition)),
      panel('Rounds', rounds.element),
    ];
  });
  afterActs(signal, body.reload);
  return page('Competition', note(el('code', {}, slug)), body.element);
}

/** Newest first, from the current round if none is given. */
async function roundsFrom(slug: string, from?: number): Promise<Page<Competition, number>> {
  const first = await api().competition(slug, { round: from });
  const count = Math.min(ROUNDS_PER_PAGE, first.round);
  const earlier = Array.from({ length: count - 1 }, (_, index) =>
    api().competition(slug, { round: first.round - index - 1 }),
  );
  return { items: [first, ...(await Promise.all(earlier))], next: first.round - count || null };
}

function termsOf(competition: Competition): HTMLElement {
  const { name, game, modes, timeZone, repeat, seed, attempts, attemptTtlMs } = competition;
  return facts([
    ['Name', usersText(name)],
    ['Game', game],
    modes !== undefined && ['Modes', usersText(modes.join(', '))],
    ['Time zone', timeZone],
    ['Repeats', repeat ? `every ${repeat}` : 'never'],
    ['Seed', seed === 'shared' ? 'shared by all' : 'new for each run'],
    ['Attempts', attempts ?? 'no limit'],
    attemptTtlMs !== null && ['An attempt lasts', formatSpan(attemptTtlMs)],
    ['Guests', competition.guests ? 'may enter' : 'may not enter'],
    ['Pace', competition.pace ? 'live only' : 'any'],
    ['Standings', competition.finalize === 'manual' ? 'held for review' : 'final by themselves'],
  ]);
}

function changeForm(games: GameSummary[], known: Competition): HTMLElement {
  const terms = termsFields(games, known);
  function prepare(): Send {
    const { name = known.slug, ...chosen } = terms.chosen();
    // A term that is left out stays as it was. Null clears it.
    const {
      modes = null,
      repeat = null,
      attempts = null,
      attemptTtlMs = null,
      pace = null,
    } = chosen;
    const change = { ...chosen, name, modes, repeat, attempts, attemptTtlMs, pace };
    return async (options) => {
      await admin().competitions.change(known.slug, { ...change, actor: lastActor() }, options);
      return 'The competition is changed.';
    };
  }
  return actForm('Save changes', prepare, ...terms.fields);
}
