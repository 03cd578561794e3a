import type { LoggedEvent } from '#client';
import { el } from '../shell/dom';
import { formatNumber, formatTime } from '../shell/format';
import { usersText } from './layout';
import { scoreOf } from './run-labels';

export const EVENT_NAMES: Record<LoggedEvent['type'], string> = {
  RunOpened: 'Ticket opened',
  RunSubmitted: 'Submitted',
  RunVerified: 'Verified',
  RunFailed: 'Replay failed',
  ReverificationRequested: 'Re-verification',
  RunDisqualified: 'Disqualified',
  RunReinstated: 'Reinstated',
  PlayerBanned: 'Banned',
  PlayerUnbanned: 'Unbanned',
  GameReverificationRequested: 'Re-verification',
};

/** What matters most of an event, in a line. */
export function gistOf({ type, data }: LoggedEvent): HTMLElement {
  switch (type) {
    case 'RunOpened':
      return el('p', {}, `Seed ${data.seed}, rules version ${data.rulesVersion}`);
    case 'RunSubmitted': {
      const length =
        data.log === undefined ? '' : `, with a log of ${formatNumber(data.log.length)} characters`;
      return el('p', {}, 'As ', usersText(data.name), length);
    }
    case 'RunVerified':
      return el(
        'p',
        {},
        'Scored ',
        scoreOf(data.score, data.previousScore),
        ` in ${formatTime(data.durationMs)}, by ${data.verifier}`,
      );
    case 'RunFailed':
      return el('p', {}, `${data.error}, on ${data.verifier}`);
    default:
      return el('p', {}, usersText(data.actor), ': “', usersText(data.reason), '”');
  }
}
