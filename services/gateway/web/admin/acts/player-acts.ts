/** What a moderator can do to one player, and how the dashboard words it. */
import { formatCount } from '../../shell/format';
import { choiceOf, type Player } from '../labels';
import { admin } from '../session';
import type { Act } from '../state';
import type { Children } from '../ui/layout';
import { shortId } from '../ui/text';
import { DRY_RUN, offer } from './dialog';
import { outcomeOf } from './outcomes';

const about = (player: Player): Pick<Act, 'subject' | 'reach'> => ({
  subject: player.playerId
    ? `the account ${player.name || shortId(player.playerId)}`
    : `the anonymous player ${player.name}`,
  async reach() {
    const { runs } = await admin().unban(choiceOf(player), DRY_RUN);
    if (runs > 0) return `This touches ${formatCount(runs, 'run')}.`;
    return player.playerId
      ? 'This touches no runs: the account has none.'
      : 'This matches nobody who has played. It takes a whole name, with no wildcards.';
  },
});

const ban = (player: Player): Act => ({
  verb: 'Ban',
  ...about(player),
  consequence: `Their runs leave the boards of every game, and new ones are refused, ${
    player.playerId ? 'whatever they rename themselves' : 'in any spelling of the name'
  }. You can unban them.`,
  danger: true,
  async send(grounds, options) {
    const receipt = await admin().ban(choiceOf(player), grounds, options);
    const idle =
      'No run matched, so the boards are as they were. The ban refuses runs from now on.';
    const done = receipt.runs === 0 ? idle : 'The player is banned.';
    return outcomeOf(receipt, done, 'The player was already banned.');
  },
});

export const unban = (player: Player): Act => ({
  verb: 'Unban',
  ...about(player),
  consequence: 'Their runs return to the boards, apart from any that are disqualified.',
  send: (grounds, options) => admin().unban(choiceOf(player), grounds, options),
  done: 'The player is unbanned.',
  idle: 'No such player is banned.',
});

const resetName = (player: Player, playerId: string): Act => ({
  verb: 'Reset',
  ...about(player),
  subject: `the name of ${about(player).subject}`,
  consequence:
    'Every row of theirs shows a neutral name instead. They keep their ranks and can play on.',
  send: (grounds, options) => admin().resetName({ playerId }, grounds, options),
  done: 'The name is reset.',
});

const ERASURE = {
  verb: 'Erase',
  acknowledgement: 'I know that this cannot be undone',
  role: 'owner',
  danger: true,
} as const;

const erase = (player: Player): Act => ({
  ...ERASURE,
  ...about(player),
  consequence:
    'They leave every board, and their names and inputs are wiped from the log. Keep their name out of the reason.',
  send: (grounds, options) => admin().erase(choiceOf(player), grounds, options),
  done: 'The player is erased.',
  idle: 'There was nothing left to erase.',
});

const eraseRun = (runId: string): Act => ({
  ...ERASURE,
  subject: `run ${shortId(runId)}`,
  consequence: 'It leaves every board, and its inputs are wiped from the log.',
  send: (grounds, options) => admin().erase({ runId }, grounds, options),
  done: 'The run is erased.',
});

export function playerButtons(player: Player & { banned: boolean; runId?: string }): Children {
  const { name, playerId, banned, runId } = player;
  const pardon = banned && offer(unban(player), 'Unban player');
  // Nameless runs have no one player, so only a run itself can be erased.
  if (!playerId && name?.toLowerCase() === 'anon')
    return [pardon, runId && offer(eraseRun(runId), 'Erase run')];
  return [
    banned ? pardon : offer(ban(player), 'Ban player'),
    playerId && offer(resetName(player, playerId), 'Reset name'),
    offer(erase(player), 'Erase player'),
  ];
}
