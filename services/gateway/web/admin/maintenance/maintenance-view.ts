import { el } from '../../shell/dom';
import { client } from '../../shell/server';
import type { Pulse } from '../overview/pulse';
import { page } from '../ui/layout';
import { loading } from '../ui/loading';
import { checkPanel } from './check';
import { boardExport, logExport } from './exports';
import { rebuildPanel } from './rebuild';
import { reverificationPanel } from './reverification';

export function maintenanceView(pulse: Pulse, signal: AbortSignal): HTMLElement {
  const panels = loading(async () => {
    const { games } = await client.games();
    return [
      el(
        'div',
        { class: 'columns' },
        rebuildPanel(pulse, signal),
        reverificationPanel(games, pulse, signal),
      ),
      checkPanel(signal),
      el('div', { class: 'columns' }, boardExport(games), logExport()),
    ];
  });
  return page('Maintenance', panels.element);
}
