import type { LoggedEvent } from '#client';
import { formatCount, formatTime } from '../../shell/format';
import { competitionLink, runLink, scoreOf } from '../labels';
import type { Children } from '../ui/layout';
import { usersText } from '../ui/text';

/** Those that their type does not say well. */
const NAMES: Partial<Record<LoggedEvent['type'], string>> = {
  RunOpened: 'Ticket opened',
  RunFailed: 'Replay failed',
  RunUnapproved: 'Approval undone',
  ReverificationRequested: 'Re-verification',
  GameReverificationRequested: 'Re-verification',
  GameReverificationStopped: 'Re-verification stopped',
  BulkUndone: 'Bulk act undone',
  RulingSeconded: 'Already excluded',
  RulingWithdrawn: 'Still excluded',
};

/** `RunVerified` is "Verified", and `RoundFinalized` "Round finalized". */
export const eventName = (type: LoggedEvent['type']): string =>
  NAMES[type] ??
  type.replace(/^(Run|Player)/, '').replace(/\B[A-Z]/g, (next) => ` ${next.toLowerCase()}`);

const UNPLACED = {
  late: 'the standings were final before this verdict',
  'not-live': 'only live runs count there',
};

/** What matters most of one of a run's events, in a line. */
export function gistOf({ type, data, withheld, erased }: LoggedEvent): Children {
  if (erased) return 'Erased with its player.';
  switch (type) {
    case 'RunOpened':
      return [
        `Seed ${withheld ? 'withheld until the round closes' : data.seed}, rules version ${data.rulesVersion}`,
        data.competition && [', for ', competitionLink(data.competition, data.round)],
      ];
    case 'RunSubmitted':
      return [
        ['As ', usersText(data.name)],
        data.log !== undefined && `, with a log of ${formatCount(data.log.length, 'character')}`,
        data.expectedScore !== undefined && [
          ', expecting ',
          scoreOf({ game: data.game, score: data.expectedScore }),
        ],
      ];
    case 'RunVerified':
      return [
        [
          'Scored ',
          scoreOf({ ...data, game: data.submission.game }),
          ` in ${formatTime(data.durationMs)}, by ${data.verifier}`,
        ],
        data.unplaced && `. It is not on its round’s board: ${UNPLACED[data.unplaced]}.`,
      ];
    case 'RunFlagged':
      return ['Its log is the same, or nearly, as that of ', runLink(data.copiedFrom)];
    case 'RunFailed':
    case 'RunRejected':
      return [
        `${data.verifier}: `,
        usersText(data.error),
        'kept' in data && ' The earlier verdict stands.',
      ];
    default:
      return 'actor' in data && [usersText(data.actor), ': “', usersText(data.reason), '”'];
  }
}
