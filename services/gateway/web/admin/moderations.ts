/** What a moderator can do, and how the dashboard words it. */
import type { Moderation } from './confirm';
import { usersText } from './layout';
import { admin } from './session';

export const disqualify = (runId: string): Moderation => ({
  verb: 'Disqualify',
  subject: 'this run',
  consequence:
    'It leaves every board, past periods included, and the player’s next best run takes over. You can reinstate it.',
  danger: true,
  send: (grounds) => admin().disqualify(runId, grounds),
  outcomes: { applied: 'The run is disqualified.' },
});

export const reinstate = (runId: string): Moderation => ({
  verb: 'Reinstate',
  subject: 'this run',
  consequence: 'It returns to the boards with its score and time, unless its player is banned.',
  send: (grounds) => admin().reinstate(runId, grounds),
  outcomes: { applied: 'The run is reinstated.' },
});

export const reverify = (runId: string): Moderation => ({
  verb: 'Re-verify',
  subject: 'this run',
  consequence:
    'A verifier replays the stored inputs. A different score replaces the listed one, and both stay in the log.',
  send: (grounds) => admin().reverify(runId, grounds),
  outcomes: {
    applied: 'The run has a new verdict.',
    recorded: 'The run is waiting for a verifier.',
    unchanged: 'The run was already waiting for a verdict.',
  },
});

export const ban = (name: string): Moderation => ({
  verb: 'Ban',
  subject: usersText(name),
  consequence:
    'Their runs leave the boards of every game, and new ones are refused, in any spelling of the name. You can unban them.',
  danger: true,
  send: (grounds) => admin().ban(name, grounds),
  outcomes: { applied: 'The player is banned.', unchanged: 'The player was already banned.' },
});

export const unban = (name: string): Moderation => ({
  verb: 'Unban',
  subject: usersText(name),
  consequence: 'Their runs return to the boards, apart from any that are disqualified.',
  send: (grounds) => admin().unban(name, grounds),
  outcomes: { applied: 'The player is unbanned.', unchanged: 'No player of that name is banned.' },
});

const STARTED = 'The re-verification has started.';

export const reverifyGame = (game: string): Moderation => ({
  verb: 'Re-verify',
  subject: `every ${game} run`,
  consequence:
    'Verifiers replay them in the background, and new runs go first. Scores that differ are replaced. It cannot be stopped.',
  send: (grounds) => admin().reverifyGame(game, grounds),
  outcomes: { applied: STARTED, recorded: STARTED },
});
