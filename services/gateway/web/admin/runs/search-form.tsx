import { DateTime } from 'luxon';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { RUN_STATUSES } from '#contracts';
import { here, refine, type Query } from '../addresses';
import { GamePicker } from '../games/game-picker';
import { admin, may } from '../session';
import { Check, Field, Form, Select } from '../ui/forms';
import { Controls } from '../ui/layout';

/** Found anywhere in the text, so that a replay's address can be pasted too. */
const RUN_ID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i;
const SHORT_ID = /^[\da-f]{8}[\da-f-]*$/i;
/** Only suggestions: a game may have flags of its own. */
const FLAGS = ['copied', 'desync', 'ahead-of-clock', 'superhuman-pace'];
const SORTS = { '': 'Newest first', score: 'Best score first' };
const RESCORED = { '': 'Any', true: 'Yes', false: 'No' };

const TIME = { type: 'datetime-local', step: 'any' } as const;
const SCORE = { type: 'number' } as const;
const MORE_FIELDS = {
  flag: { label: 'Flag', hints: FLAGS },
  playerId: { label: 'Account id' },
  subject: { label: 'Subject' },
  from: { label: 'From (UTC)', ...TIME },
  to: { label: 'Before (UTC)', ...TIME },
  minScore: { label: 'Score from', ...SCORE },
  maxScore: { label: 'Score up to', ...SCORE },
};
const MORE = ['status', 'rescored', ...Object.keys(MORE_FIELDS)];
export const FILTERS = ['name', 'exactName', 'id', 'game', 'mode', ...MORE];

/** The field takes no zone, and the API takes a time without one for UTC. A `+` comes as a space. */
const inUtc = (time = ''): string =>
  DateTime.fromISO(time.replace(/(T.*) /, '$1+'), { zone: 'utc' }).toISO({
    includeOffset: false,
  }) ?? '';

async function search({ text, exact, ...others }: Query): Promise<void> {
  const runId = RUN_ID.exec(text ?? '')?.[0];
  if (runId) return void (location.hash = `runs/${runId.toLowerCase()}`);
  // `12345678` may be a name too, so it is taken for an id only if a run has it.
  const startsAnId = async (id = ''): Promise<boolean> =>
    id === here().query.id || (SHORT_ID.test(id) && !!(await admin().runs({ id, limit: 1 })).total);
  refine({ [exact ? 'exactName' : (await startsAnId(text)) ? 'id' : 'name']: text, ...others });
}

/** It only writes the address, and the results come from that. */
export function SearchForm(): VNode {
  const [given] = useState(here().query);
  const { name, exactName: exact, id, from, to } = given;
  const initial = { ...given, text: name ?? exact ?? id, exact, from: inUtc(from), to: inUtc(to) };
  const offered = RUN_STATUSES.filter((status) => status !== 'open' || may('owner'));
  const statuses = { '': 'Submitted', ...Object.fromEntries(offered.map((each) => [each, each])) };
  return (
    <Form class="panel" initial={initial} submit={search} isSearch>
      <Controls>
        <Field label="Name or run id" name="text" type="search" />
        <Check label="Exact name" name="exact" />
        <GamePicker any />
        <Select label="Sort" name="sort" choices={SORTS} />
        <button class="primary">Search</button>
      </Controls>
      <details class="filters" open={MORE.some((name) => name in given)}>
        <summary>More filters</summary>
        <Controls>
          <Select label="Status" name="status" choices={statuses} />
          {Object.entries(MORE_FIELDS).map(([name, field]) => (
            <Field name={name} placeholder="Any" {...field} />
          ))}
          <Select label="Rescored" name="rescored" choices={RESCORED} />
        </Controls>
      </details>
    </Form>
  );
}
