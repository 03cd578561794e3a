import type { Overview, Reverification } from '#client';
import { el, fill } from '../shell/dom';
import { formatNumber } from '../shell/format';
import { confirmAction, moderate } from './confirm';
import { boardExport, logExport } from './exports';
import { button, field, GAME_CHOICES, onSubmit, select } from './forms';
import { badge, note, page, panel, progress } from './layout';
import { reverifyGame } from './moderations';
import type { Pulse } from './pulse';
import { admin } from './session';
import { type Columns, table } from './table';

const REBUILD = {
  verb: 'Rebuild',
  subject: 'the boards',
  consequence:
    'The whole log is read again, and Postgres holds two copies of the boards until the new one takes over.',
};

const COLUMNS: Columns<Reverification> = {
  Game: ({ game }) => game,
  'Runs sent': ({ requested }) => formatNumber(requested),
  Progress: ({ game, cursor, target, done }) =>
    done ? badge('all sent', 'good') : progress(`Re-verification of ${game}`, cursor, target),
};

export function maintenanceView(pulse: Pulse, signal: AbortSignal): HTMLElement {
  const generations = el('div', { class: 'stack live' }, note('Loading…'));
  const reverifications = el('div', { class: 'live' }, note('Loading…'));
  pulse.watch(signal, (overview) => {
    fill(generations, ...describeGenerations(overview));
    fill(reverifications, describeReverifications(overview));
  });

  const rebuild = async (): Promise<string> =>
    `The rebuild into generation ${(await admin().rebuild()).generation} has started.`;
  const game = select(GAME_CHOICES);
  const reverify = el(
    'form',
    { class: 'controls' },
    field('Game', game),
    el('button', {}, 'Re-verify all'),
  );
  onSubmit(reverify, () => moderate(reverifyGame(game.value)));

  return page(
    'Maintenance',
    el(
      'div',
      { class: 'columns' },
      panel(
        'Rebuild',
        note('Makes the boards again from the log. The old ones serve until the new catch up.'),
        el(
          'div',
          { class: 'actions' },
          button('Rebuild boards', () => void confirmAction(REBUILD, rebuild)),
        ),
        generations,
      ),
      panel(
        'Re-verification',
        note(
          'Replays all of a game’s runs. Scores that change are listed under ',
          el('a', { href: '#runs?rescored=true' }, 'rescored runs'),
          '.',
        ),
        reverify,
        reverifications,
      ),
      boardExport(),
      logExport(),
    ),
  );
}

function describeGenerations({ projection }: Overview): HTMLElement[] {
  if (!projection) return [note('Unknown while the leaderboard is not answering.')];
  const serving = `Generation ${projection.generation} is serving.`;
  if (!projection.rebuild) return [el('p', {}, `${serving} No rebuild is under way.`)];
  const { generation, checkpoint, target } = projection.rebuild;
  const reached = `${formatNumber(checkpoint)} of ${formatNumber(target)} events`;
  return [
    el('p', {}, `${serving} Generation ${generation} has read ${reached}.`),
    progress('Rebuild', checkpoint, target),
  ];
}

function describeReverifications({ reverifications }: Overview): HTMLElement {
  if (!reverifications) return note('Unknown while run-ticket is not answering.');
  return reverifications.length > 0
    ? table(COLUMNS, reverifications)
    : note('No game has been re-verified.');
}
