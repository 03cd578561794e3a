import type { VNode } from 'preact';
import type { NewSummedBoard, SummedBoard } from '#client';
import { formatCount } from '../../shell/format';
import { boardUrl } from '../../shell/links';
import { offer } from '../acts/dialog';
import { carryOut } from '../acts/outcomes';
import type { Query } from '../addresses';
import { GameSelect } from '../games/game-picker';
import { admin, may } from '../session';
import type { Act } from '../state';
import { Field, FILLED, Form, Select } from '../ui/forms';
import { Controls, Folded, Note, Panel } from '../ui/layout';
import { Loaded, useRead } from '../ui/reads';
import { Table, type Columns } from '../ui/table';
import { link, moment, usersText } from '../ui/text';

const SUMMANDS = {
  best: 'Best run',
  latest: 'Latest run',
  total: 'All runs',
  points: 'Points by place',
};

const remove = ({ slug }: SummedBoard): Act => ({
  verb: 'Delete',
  subject: `the board ${slug}`,
  consequence: 'Its runs stay, so a board with the same terms can take its place.',
  role: 'owner',
  noReason: true,
  danger: true,
  send: (_, options) => admin().boards.remove(slug, options),
  done: 'The board is deleted.',
});

const COLUMNS: Columns<SummedBoard> = {
  Board: ({ game, slug }) => link(boardUrl({ game, board: slug }), slug),
  Name: ({ name }) => usersText(name),
  Game: ({ game, rulesVersion, modes }) =>
    `${game} v${rulesVersion}${modes ? `, ${formatCount(modes.length, 'mode')}` : ''}`,
  'Adds up': ({ score }) => SUMMANDS[score],
  Ranks: ({ by, teamBest }) => (teamBest ? `teams, by their best ${teamBest}` : `${by}s`),
  From: ({ from }) => (from ? moment(from) : '–'),
  To: ({ to }) => (to ? moment(to) : '–'),
  Manage: (board) => offer(remove(board)),
};

async function create({ modes, points, from, to, ...others }: Query): Promise<void> {
  const list = (text?: string): string[] | undefined => text?.split(',').map((item) => item.trim());
  const [start, end] = [from, to].map((time) => time && new Date(time).toISOString());
  // The server reads numbers from text, and says what is wrong with one.
  const board = { ...others, modes: list(modes), points: list(points), from: start, to: end };
  await carryOut('Create board', async (options) => {
    await admin().boards.create(board as unknown as NewSummedBoard, options);
    return 'The board is created.';
  });
}

export function BoardsView(): VNode {
  const read = useRead(['boards'], () => admin().boards.list());
  return (
    <>
      {may('owner') && (
        <Folded title="New board">
          <Form verb="Create board" submit={create}>
            <Note>It adds up the runs that exist already, and its terms cannot be changed.</Note>
            <Controls>
              <Field label="Slug" name="slug" placeholder="season-1" {...FILLED} />
              <Field label="Name" name="name" />
              <GameSelect />
              <Field label="Modes, with commas" name="modes" placeholder="All that it has now" />
            </Controls>
            <Controls>
              <Select label="In each mode" name="score" choices={SUMMANDS} />
              <Field label="Points, with commas" name="points" placeholder="25, 18, 15" />
              <Select label="Ranks" name="by" choices={{ player: 'Players', team: 'Teams' }} />
              <Field label="Members that count" name="teamBest" type="number" placeholder="All" />
            </Controls>
            <Controls>
              <Field label="From, in your time zone" name="from" type="datetime-local" />
              <Field label="To" name="to" type="datetime-local" />
            </Controls>
          </Form>
        </Folded>
      )}
      <Panel title="Boards that add up">
        <Loaded read={read}>
          {({ boards }) => (
            <Table items={boards} columns={COLUMNS} by="slug" empty="There are none yet." />
          )}
        </Loaded>
      </Panel>
    </>
  );
}
