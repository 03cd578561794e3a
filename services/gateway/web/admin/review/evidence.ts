import type { AdminReplay } from '#client';
import { type Child, el, fill } from '../../shell/dom';
import { Deck } from '../../replay/deck';
import { TAPES } from '../../replay/tapes';
import { shortId } from '../runs/run-labels';
import { actions, button, select } from '../ui/forms';
import { note } from '../ui/layout';
import { saveFile } from '../ui/save-file';
import { gapPlot } from './gap-plot';
import { gapsBetweenInputs } from './input-times';

const SPEEDS = ['0.5', '1', '2', '4', '8', '16'];
/** A log can be megabytes long. */
const SHOWN_LOG_LENGTH = 600;

/** Plays a run in `parent`, which must be in the page, and plots its inputs beside it. */
export function showEvidence(
  parent: HTMLElement,
  runId: string,
  replay: AdminReplay,
  signal: AbortSignal,
): void {
  const GameTape = TAPES[replay.game]?.[replay.rulesVersion];
  const gapsMs = gapsBetweenInputs(replay);
  if (!GameTape || !gapsMs)
    return fill(parent, el('div', { class: 'stack' }, ...bareLog(runId, replay)));

  const screen = el('div', { class: 'screen' });
  fill(parent, screen, deckControls(), gapPlot(gapsMs, signal));
  new Deck(new GameTape(replay, screen), signal);
}

/** The deck finds these by their ids. */
const deckControls = (): HTMLElement =>
  el(
    'div',
    { class: 'deck' },
    el('input', { id: 'seek', type: 'range', min: 0, step: 'any', 'aria-label': 'Position' }),
    el('button', { id: 'toggle', type: 'button' }, 'Play'),
    el('span', { id: 'time' }),
    Object.assign(
      select(
        SPEEDS.map((speed) => [speed, `${speed}×`]),
        '1',
      ),
      { id: 'speed', ariaLabel: 'Speed' },
    ),
  );

const bareLog = (runId: string, { game, log }: AdminReplay): Child[] => [
  note('This page cannot read this game’s log, so it has no replay or plot to show.'),
  log !== '' &&
    el(
      'pre',
      { tabindex: 0 },
      log.slice(0, SHOWN_LOG_LENGTH),
      log.length > SHOWN_LOG_LENGTH && '…',
    ),
  actions(
    button('Download the log', () => saveFile(`${game}-${shortId(runId)}.log`, new Blob([log]))),
  ),
];
