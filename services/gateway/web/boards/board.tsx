import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Board, BoardFilter, ExportQuery } from '#client';
import { visitor } from '../../../../libs/kit/browser/visitor';
import { formatCount, formatMoment } from '../shell/format';
import { playerQuery } from '../shell/links';
import { Mark } from '../shell/player-name';
import { client, explain, ifFound } from '../shell/server';
import { load, store } from '../../../../libs/kit/browser/storage';
import { address, useGames } from '../shell/view';
import { useBelow, useTop } from './follow-board';
import { Podium, Rows, WINDOW_NAMES } from './rows';

const PACE_KEY = 'replayboard.pace';
const NEIGHBOURHOOD_ROWS = 5;
/** The least time between two reads. A search costs the server far more than a page. */
const GAP_MS = { page: 500, search: 3000 };

interface Props {
  /** Its game, mode and rules, or its round. */
  course: BoardFilter;
  /** For its part of the address, on a page that has several boards. */
  prefix?: string;
}

/** A board with its podium, pages and search, and the visitor's place on it. */
export function BoardView({ course, prefix }: Props): VNode {
  const [{ q, cursor, ...asked }, go] = address(prefix);
  const { data: list } = useGames();
  // Read once, so that another tab's choice never changes the board under its reader.
  const [remembered = 'open'] = useState(() => load(PACE_KEY));
  const isRound = course.competition !== undefined;
  const hasLive = !isRound && list?.games.some(({ slug, live }) => live && slug === course.game);
  const { window = 'all', per = 'player', pace = hasLive ? remembered : 'open', period } = asked;
  const filter = { ...course, window, period, pace } as BoardFilter;
  const query = { ...filter, per } as ExportQuery;
  const choose: typeof go = (change) => go({ cursor: undefined, pace, ...change });

  const isKnown = list !== undefined || remembered === 'open';
  const { top, before, error: lost } = useTop(isKnown ? query : undefined);
  const isTop = !q && !cursor;
  const page = useBelow(top, q ? GAP_MS.search : GAP_MS.page, {
    queryKey: ['scores', query, q, cursor],
    queryFn: ({ signal }) => client.scores({ ...query, q, cursor }, { signal }),
    enabled: isKnown && !isTop,
  });
  const shown = isTop ? top : page.data;
  const error = lost ?? page.error;
  const choosePace = (chosen: string): void => {
    store(PACE_KEY, chosen);
    choose({ pace: chosen });
  };

  return (
    <div class={`board${error ? ' troubled' : top ? ' live' : ''}`}>
      {hasLive && (
        <Choices
          label="Pace"
          names={{ open: 'Any pace', live: 'Live only' }}
          value={pace}
          choose={choosePace}
        />
      )}
      {!isRound && (
        <Choices
          label="Period"
          names={WINDOW_NAMES}
          value={window}
          choose={(chosen) => choose({ window: chosen, period: undefined })}
        />
      )}
      <Podium rows={(top ?? shown)?.podium ?? []} />
      {!isRound && (
        <Choices
          label="Rows"
          names={{ player: 'Players', run: 'Every run' }}
          value={per}
          choose={(chosen) => choose({ per: chosen })}
        />
      )}
      <Search text={q ?? ''} find={(text) => choose({ q: text })} />
      <Rows
        class="rows"
        label="Best runs"
        rows={shown?.scores}
        known={isTop ? before?.scores : undefined}
      />
      <div class="pager" hidden={!cursor && !shown?.nextCursor}>
        <button
          disabled={shown?.prevCursor === null}
          onClick={() => choose({ cursor: shown?.prevCursor ?? undefined })}
        >
          Previous
        </button>
        <button
          disabled={!shown?.nextCursor}
          onClick={() => choose({ cursor: shown!.nextCursor! })}
        >
          Next
        </button>
      </div>
      <p class="board-note" role="status">
        {error ? `${explain(error)} Trying again…` : shown ? noteFor(shown, q) : 'Loading…'}
      </p>
      {isKnown && visitor() && <YourPlace filter={filter} top={top} />}
      <p class="legend">
        <Mark kind="account" /> account <Mark kind="anonymous" /> anonymous
      </p>
    </div>
  );
}

function noteFor({ total, per, pace, period, resetsAt }: Board, q?: string): string {
  if (q)
    return total === 0
      ? 'Nobody on this board has that name.'
      : `Found ${formatCount(total, per)}.`;
  if (total === 0) return `No ${pace ? 'live ' : ''}runs yet. The first one takes the podium.`;
  const span = resetsAt && `${period}, until ${formatMoment(resetsAt)}`;
  return [formatCount(total, per), pace && 'played in real time', span].filter(Boolean).join(' · ');
}

interface ChoicesProps {
  label: string;
  names: Record<string, string>;
  value: string;
  choose(value: string): void;
}

/** A row of buttons of which one is pressed. */
function Choices({ label, names, value, choose }: ChoicesProps): VNode {
  return (
    <div class="choices" role="group" aria-label={label}>
      {Object.entries(names).map(([each, name]) => (
        <button aria-pressed={each === value} onClick={() => choose(each)}>
          {name}
        </button>
      ))}
    </div>
  );
}

function Search({ text, find }: { text: string; find(text: string): void }): VNode {
  const [typed, setTyped] = useState(text);
  useEffect(() => setTyped(text), [text]);
  const type = (value: string): void => {
    setTyped(value);
    if (text && !value) find('');
  };
  const submit = (event: Event): void => {
    event.preventDefault();
    find(typed.trim());
  };
  return (
    <form class="board-search" role="search" onSubmit={submit}>
      <input
        type="search"
        placeholder="Find a player"
        aria-label="Find a player"
        value={typed}
        onInput={(event) => type(event.currentTarget.value)}
      />
      <button>Find</button>
    </form>
  );
}

/** The visitor's row among its neighbours, however far down the board it is. */
function YourPlace({ filter, top }: { filter: BoardFilter; top?: Board }): VNode {
  const query = { ...filter, ...playerQuery(visitor()!), size: NEIGHBOURHOOD_ROWS };
  const { data, error } = useBelow(top, GAP_MS.page, {
    queryKey: ['around', query],
    queryFn: async ({ signal }) => (await ifFound(client.around(query, { signal }))) ?? null,
  });
  const note = data
    ? `Among ${formatCount(data.total, 'player')}.`
    : 'You have no run on this board yet.';
  return (
    <section class="your-place">
      <h3 class="label">Your place on this board</h3>
      <Rows class="neighbours" label="Your neighbours" rows={data?.scores} />
      <p class="muted">{error ? explain(error) : data === undefined ? 'Loading…' : note}</p>
    </section>
  );
}
