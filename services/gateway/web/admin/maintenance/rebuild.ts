import type { EndedRebuild, Overview } from '#client';
import { el } from '../../shell/dom';
import { formatNumber } from '../../shell/format';
import { confirmAct } from '../acts/confirm';
import type { Pulse } from '../overview/pulse';
import { admin, may } from '../session';
import { actions, button } from '../ui/forms';
import { countOf, formatSpan, moment, note, panel, progress, refill } from '../ui/layout';

const start = (): void =>
  confirmAct(
    {
      verb: 'Rebuild',
      subject: 'the boards',
      consequence:
        'The whole log is read again, and Postgres holds two copies of the boards until the new one takes over.',
    },
    async (options) =>
      `The rebuild into generation ${(await admin().rebuild(options)).generation} has started.`,
  );

const stop = (): void =>
  confirmAct(
    {
      verb: 'Stop',
      subject: 'the rebuild',
      consequence: 'What it has built is thrown away, and the old boards go on serving.',
      danger: true,
    },
    async (options) =>
      (await admin().stopRebuild(options)).stopped
        ? 'The rebuild is stopped.'
        : 'It had already ended.',
  );

export function rebuildPanel(pulse: Pulse, signal: AbortSignal): HTMLElement {
  const starter = button('Rebuild boards', start);
  const stopper = button('Stop the rebuild', stop, 'danger');
  const state = el('div', { class: 'live' }, note('Loading…'));
  stopper.hidden = true;
  pulse.watch(signal, ({ projection }) => {
    starter.hidden = Boolean(projection?.rebuild);
    stopper.hidden = !starter.hidden;
    refill(state, describe(projection));
  });
  return panel(
    'Rebuild',
    note('Makes the boards again from the log. The old ones serve until the new catch up.'),
    may('owner') && actions(starter, stopper),
    state,
  );
}

function describe(projection: Overview['projection']): HTMLElement {
  if (!projection) return note('Unknown while the boards are out of reach.');
  const { generation, rebuild, lastRebuild } = projection;
  const underWay = rebuild
    ? `Generation ${rebuild.generation} has read ${formatNumber(rebuild.checkpoint)} of ${countOf(rebuild.target, 'event')}.`
    : 'No rebuild is under way.';
  return el(
    'div',
    { class: 'stack' },
    el('p', {}, `Generation ${generation} is serving. ${underWay}`),
    rebuild && progress('Rebuild', rebuild.checkpoint, rebuild.target),
    lastRebuild && describeEnd(lastRebuild),
  );
}

function describeEnd({ outcome, startedAt, endedAt, runs, changed }: EndedRebuild): HTMLElement {
  const took = formatSpan(Date.parse(endedAt) - Date.parse(startedAt));
  const [ended, effect] =
    outcome === 'stopped'
      ? ['was stopped', 'It changed nothing.']
      : ['finished', `It changed ${formatNumber(changed)} of ${countOf(runs, 'run')}.`];
  return el(
    'p',
    {},
    `The last rebuild ${ended} at `,
    moment(endedAt),
    `, after ${took}. ${effect}`,
  );
}
