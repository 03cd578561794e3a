/** One reason for many runs or players, sent as one call and undone as one. */
import type { BulkAct, BulkReceipt } from '#client';
import { formatCount } from '../../shell/format';
import { admin } from '../session';
import type { Act } from '../state';
import { DRY_RUN, offer } from './dialog';
import { outcomeOf } from './outcomes';

type Action = BulkAct['action'];

const WORDS = {
  disqualify: {
    verb: 'Disqualify',
    subject: 'the selected runs',
    consequence: 'They leave every board, past periods included. You can undo this as one act.',
    past: 'Disqualified',
    undone: 'The runs return to the boards.',
  },
  ban: {
    verb: 'Ban',
    subject: 'the players of the selected runs',
    consequence:
      'All their runs leave the boards of every game, selected or not, and new ones are refused. You can undo this as one act.',
    past: 'Banned',
    undone: 'The players are unbanned.',
  },
};

function extentOf(action: Action, receipt: BulkReceipt): string {
  const [runs, players] = [
    formatCount(receipt.runs, 'run'),
    formatCount(receipt.players, 'player'),
  ];
  return action === 'ban' ? `${players} with ${runs}` : `${runs} of ${players}`;
}

export const bulk = (action: Action, selected: Partial<BulkAct>, onDone: () => void): Act => ({
  ...WORDS[action],
  danger: true,
  async reach() {
    const counted = await admin().bulk({ action, ...selected, ...DRY_RUN });
    const { namelessRuns } = counted;
    const spared = namelessRuns
      ? ` It leaves out ${formatCount(namelessRuns, 'nameless run')}.`
      : '';
    return `This touches ${extentOf(action, counted)}.${spared}`;
  },
  async send(grounds, options) {
    const receipt = await admin().bulk({ action, ...selected, ...grounds }, options);
    onDone();
    const extent = extentOf(action, receipt);
    const undo = receipt.id !== null && offer(undoBulk(receipt.id, action, extent));
    return [outcomeOf(receipt, `${WORDS[action].past} ${extent}.`), undo];
  },
});

export const undoBulk = (id: string, action: Action, extent: string): Act => ({
  verb: 'Undo',
  subject: `the ${action === 'ban' ? 'ban' : 'disqualification'} of ${extent}`,
  consequence: `${WORDS[action].undone} What a moderator ruled apart from this act stays as it is.`,
  send: (grounds, options) => admin().undoBulk(id, grounds, options),
  done: 'The act is undone.',
  idle: 'Nothing of it was left to undo.',
});
