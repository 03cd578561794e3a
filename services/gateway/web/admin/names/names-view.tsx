import type { VNode } from 'preact';
import type { HiddenName, WordsAct } from '#client';
import { offer } from '../acts/dialog';
import { choiceOf, playerLink, type Player } from '../labels';
import { admin, may } from '../session';
import { update, type Act } from '../state';
import { Field, FILLED, Form, Select } from '../ui/forms';
import { Controls, Note, Panel } from '../ui/layout';
import { Loaded, usePages, useRead } from '../ui/reads';
import { PagedTable, Table, type Columns } from '../ui/table';
import { usersText } from '../ui/text';

type Listed = { word: string; list: 'allowed' | 'refused' };

const VERBS = { refused: 'Refuse', allowed: 'Allow', neither: 'Remove' };

const allow = (player: HiddenName): Act => ({
  verb: 'Allow',
  subject: `the name ${player.name}`,
  consequence: 'The public sees it on this player’s rows. Nobody else gains it.',
  send: (grounds, options) => admin().names.allow(choiceOf(player), grounds, options),
  done: 'The name is shown.',
});

export const disallow = (player: Player): Act => ({
  verb: 'Disallow',
  subject: `the name ${player.name}`,
  consequence: 'The filter decides again whether the public sees this player’s name.',
  send: (grounds, options) => admin().names.disallow(choiceOf(player), grounds, options),
  done: 'The name is left to the filter.',
});

const move = (words: string[], list: WordsAct['list']): Act => ({
  verb: VERBS[list],
  subject: words.join(', '),
  consequence: 'It holds at once, for the names that are on the boards too.',
  send: (grounds, options) => admin().names.listWords({ words, list, ...grounds }, options),
  done: 'The lists are changed.',
  idle: 'The lists already stood that way.',
});

const HIDDEN_COLUMNS: Columns<HiddenName> = {
  Player: playerLink,
  'Shown as': ({ shownAs }) => shownAs,
  Decide: (player) => offer(allow(player)),
};
const WORD_COLUMNS: Columns<Listed> = {
  Word: ({ word }) => usersText(word),
  List: ({ list }) => list,
  Undo: ({ word }) => offer(move([word], 'neither')),
};

export function NamesView(): VNode {
  const words = useRead(['words'], () => admin().names.words());
  const hidden = usePages(
    ['hidden-names'],
    async (before?: number) => {
      const { players: items, nextBefore: next } = await admin().names.hidden({ before });
      return { items, next };
    },
    { everyMs: 30_000 },
  );
  const ask = ({ text = '', list }: Record<string, string | undefined>): void =>
    update({ asking: move(text.split(/\s*,\s*/).filter(Boolean), list as Listed['list']) });
  return (
    <>
      {words.data?.enabled === false && <Note>NAME_FILTER is off, so every name is shown.</Note>}
      <Panel title="Hidden names" note="Their runs are ranked. The newest come first.">
        <PagedTable read={hidden} columns={HIDDEN_COLUMNS} empty="No name is hidden." />
      </Panel>
      <Panel
        title="Words"
        note="A refused word counts anywhere in a name. Nothing inside an allowed word counts."
      >
        {may('moderator') && (
          <Form submit={ask}>
            <Controls>
              <Field label="Words, with commas between" name="text" {...FILLED} />
              <Select
                label="List"
                name="list"
                choices={{ refused: 'Refused', allowed: 'Allowed' }}
              />
              <button>Add</button>
            </Controls>
          </Form>
        )}
        <Loaded read={words}>
          {(lists) => (
            <Table
              columns={WORD_COLUMNS}
              items={(['refused', 'allowed'] as const).flatMap((list) =>
                lists[list].map((word) => ({ word, list })),
              )}
              by="word"
              empty="Only the built-in words count."
            />
          )}
        </Loaded>
      </Panel>
    </>
  );
}
