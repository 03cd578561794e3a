import { type FinishedRun, LIVE_LIMITS, type PaceReason } from '#client';
import { el } from '../shell/dom';

const WHY_OPEN: Record<PaceReason, string> = {
  'no-receipts': 'the server did not hear from the game while you played.',
  unsupported: 'this server does not time this game’s runs.',
  'bad-receipt': 'the server could not confirm its own timing of this run.',
  rewound: 'the moves differ from those that the server was told of during play.',
  gap: `the connection was lost for over ${LIVE_LIMITS.gapMs / 1000} s.`,
  'too-fast': 'the game’s clock ran ahead of the server’s.',
  'too-slow': 'a long pause, a late start or a slow device put the game behind the clock.',
  'superhuman-pace': 'the moves came faster than a person can make them.',
};

/** Whether a run was live, and if not, why. */
export function paceLine({ pace, paceReason = 'no-receipts' }: FinishedRun): HTMLElement {
  const live = pace === 'live';
  return el(
    'p',
    { class: 'pace-line' },
    el('b', { class: live && 'good' }, live ? 'Live run: ' : 'Open run, not live: '),
    live ? 'played in real time.' : WHY_OPEN[paceReason],
  );
}
