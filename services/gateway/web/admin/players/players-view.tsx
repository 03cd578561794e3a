import type { VNode } from 'preact';
import type { ActiveBan, FoundPlayer } from '#client';
import { formatCount } from '../../shell/format';
import { offer } from '../acts/dialog';
import { carryOut } from '../acts/outcomes';
import { playerButtons, unban } from '../acts/player-acts';
import { addressOf, here, refine, type Query } from '../addresses';
import { badges, playerLink } from '../labels';
import { admin, may } from '../session';
import { Field, FILLED, Form, Select } from '../ui/forms';
import { Actions, Controls, Facts, Note, Panel } from '../ui/layout';
import { link, moment, usersText } from '../ui/text';
import { Loaded, usePages, useRead } from '../ui/reads';
import { PagedTable, Table, type Columns } from '../ui/table';

const FINDERS = { name: 'Name', playerId: 'Account id', subject: 'Subject' };

const BAN_COLUMNS: Columns<ActiveBan> = {
  Player: (ban) => (ban.name ? playerLink(ban) : 'an erased player'),
  By: ({ actor }) => usersText(actor),
  Reason: ({ reason }) => usersText(reason),
  When: ({ at }) => moment(at),
  Undo: (ban) => Boolean(ban.name || ban.playerId) && offer(unban(ban)),
};

const runsOf = ({ name, playerId, runs }: FoundPlayer): VNode =>
  link(addressOf('runs', playerId ? { playerId } : { exactName: name }), formatCount(runs, 'run'));

const ACCOUNT_COLUMNS: Columns<FoundPlayer> = {
  Player: (account) => [playerLink(account), ' ', badges([account.banned && 'banned'])],
  Runs: runsOf,
};

const find = ({ by, text }: Query): void => refine({ [by!]: text });

export function PlayersView(): VNode {
  const { query } = here();
  const by = Object.keys(FINDERS).find((name) => query[name]);
  const bans = usePages(['bans'], async (before?: number) => {
    const { bans: items, nextBefore: next } = await admin().bans({ before });
    return { items, next };
  });
  return (
    <>
      <Form class="panel" initial={{ by, text: by && query[by] }} submit={find}>
        <Controls>
          <Select label="Find by" name="by" choices={FINDERS} />
          <Field label="Name, id or subject" name="text" type="search" {...FILLED} />
          <button class="primary">Find</button>
        </Controls>
      </Form>
      {by && <Found search={{ [by]: query[by] }} />}
      <Panel title="Banned now">
        <PagedTable read={bans} columns={BAN_COLUMNS} by="position" empty="Nobody is banned." />
      </Panel>
    </>
  );
}

function Found({ search }: { search: Query }): VNode {
  const read = useRead(['players', search], () => admin().players(search), { everyMs: 5000 });
  const accounts = read.data?.players.slice(1) ?? [];
  return (
    <>
      {accounts.length > 0 && (
        <Panel title="Accounts with this in their name" note="Each is a player of its own.">
          <Table columns={ACCOUNT_COLUMNS} items={accounts} />
        </Panel>
      )}
      <Panel title="Player">
        <Loaded read={read}>
          {({ players: [player] }) =>
            player ? (
              <Card {...player} />
            ) : (
              <Note>No account has this id. It was erased, or never existed.</Note>
            )
          }
        </Loaded>
      </Panel>
    </>
  );
}

function Card(player: FoundPlayer): VNode {
  const { name, playerId, banned, runs, team } = player;
  const facts = {
    Name: [usersText(name), ' ', badges([banned && 'banned'])],
    Account: playerId ? <code>{playerId}</code> : 'none: anonymous',
    ...(team && { Team: usersText(team) }),
    Runs: runsOf(player),
  };
  return (
    <>
      <Facts of={facts} />
      {!playerId && runs === 0 && (
        <Note>
          Nobody has played anonymously under this name.{' '}
          {link(addressOf('runs', { name }), 'Search for it as part of a name')}.
        </Note>
      )}
      <Actions>{playerButtons(player)}</Actions>
      {playerId && may('server') && <TeamForm key={playerId} playerId={playerId} team={team} />}
    </>
  );
}

function TeamForm({ playerId, team }: { playerId: string; team?: string }): VNode {
  const save = (typed: Query): Promise<unknown> =>
    carryOut('Set team', async (options) => {
      await admin().setTeam({ playerId }, typed.team ?? null, options);
      return 'It holds for their runs from now on.';
    });
  return (
    <Form verb="Set team" initial={{ team }} submit={save}>
      <Field label="Team" name="team" placeholder="None" />
    </Form>
  );
}
