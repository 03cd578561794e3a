import type { LoggedEvent } from '#client';
import { type Child, el } from '../../shell/dom';
import { formatNumber, formatTime } from '../../shell/format';
import { scoreOf } from '../runs/run-labels';
import { countOf, note, usersText } from '../ui/layout';

export const EVENT_NAMES: Record<LoggedEvent['type'], string> = {
  RunOpened: 'Ticket opened',
  RunSubmitted: 'Submitted',
  RunVerified: 'Verified',
  RunFailed: 'Replay failed',
  RunRejected: 'Rejected',
  ReverificationRequested: 'Re-verification',
  RunDisqualified: 'Disqualified',
  RunReinstated: 'Reinstated',
  PlayerBanned: 'Banned',
  PlayerUnbanned: 'Unbanned',
  AccountCreated: 'Account created',
  PlayerRenamed: 'Renamed',
  CountryChanged: 'Country changed',
  TokenReplaced: 'Token replaced',
  ClaimsNoted: 'Studio’s claims noted',
  PlayerErased: 'Erased',
  NameClaimed: 'Name claimed',
  SubjectLinked: 'Subject linked',
  ClaimReleased: 'Name or subject released',
  SubjectErased: 'Subject erased',
  GameReverificationRequested: 'Re-verification',
  GameReverificationStopped: 'Re-verification stopped',
  BulkModerated: 'Bulk act',
  BulkUndone: 'Bulk act undone',
};

/** What matters most of one of a run's events, in a line. */
export function gistOf(event: LoggedEvent): HTMLElement {
  return event.erased ? note('Erased with its player.') : el('p', {}, ...wordsFor(event));
}

function wordsFor({ type, data }: LoggedEvent): Child[] {
  switch (type) {
    case 'RunOpened':
      return [`Seed ${data.seed}, rules version ${data.rulesVersion}`];
    case 'RunSubmitted':
      return [
        'As ',
        usersText(data.name),
        data.log !== undefined && `, with a log of ${countOf(data.log.length, 'character')}`,
        data.expectedScore !== undefined && `, expecting ${formatNumber(data.expectedScore)}`,
      ];
    case 'RunVerified':
      return [
        'Scored ',
        scoreOf(data.score, data.previousScore),
        ` in ${formatTime(data.durationMs)}, by ${data.verifier}`,
      ];
    case 'RunFailed':
    case 'RunRejected':
      return [`${data.verifier}: `, usersText(data.error)];
    default:
      return 'actor' in data ? [usersText(data.actor), ': “', usersText(data.reason), '”'] : [];
  }
}
