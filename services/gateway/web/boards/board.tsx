import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Board, BoardFilter, ExportQuery, GameSummary } from '#client';
import { visitor } from '../../../../libs/kit/browser/visitor';
import { formatCount, formatMoment } from '../shell/format';
import { boardUrl, playerQuery } from '../shell/links';
import { Mark } from '../shell/player-name';
import { client, explain, hasCode, ifFound } from '../shell/server';
import { load, store } from '../../../../libs/kit/browser/storage';
import { address, useGames } from '../shell/view';
import { CountrySelect } from './country-select';
import { useBelow, useTop } from './follow-board';
import { useSummedBoard, useSummedBoards } from './names';
import { Podium, Rows, WINDOW_NAMES } from './rows';

const PACE_KEY = 'replayboard.pace';
const NEIGHBOURHOOD_ROWS = 5;
/** The least time between two reads. A search costs the server far more than a page. */
const GAP_MS = { page: 500, search: 3000 };

interface Props {
  /** Its game, mode and rules, its game and summed board, or its round. */
  course: BoardFilter;
  /** For its part of the address, on a page that has several boards. */
  prefix?: string;
  /** Its page shows the `SummedLinks` itself. */
  hasLinks?: boolean;
}

/** A board with its podium, pages and search, and the visitor's place on it. */
export function BoardView({ course, prefix, hasLinks }: Props): VNode {
  const [{ q, cursor, country, team, ...asked }, go] = address(prefix);
  const { data: list } = useGames();
  // Read once, so that another tab's choice never changes the board under its reader.
  const [remembered = 'open'] = useState(() => load(PACE_KEY));
  const isRound = course.competition !== undefined;
  const game = list?.games.find(({ slug }) => slug === course.game);
  const hasLive = !isRound && game?.live;
  const ofTeams = useSummedBoard(course.board)?.by === 'team';
  const { window = 'all', per = 'player', pace = hasLive ? remembered : 'open', period } = asked;
  const filter = { ...course, window, period, pace, country, team } as BoardFilter;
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
  const isGone = hasCode(lost, 'not_found');
  const shown = isTop || isGone ? top : page.data;
  const error = lost ?? page.error;
  const of = { ...filter, game: (top ?? shown)?.game ?? course.game };
  const noun = ofTeams ? 'team' : 'player';
  const trouble =
    isGone && course.board
      ? 'This board has been deleted, or never existed.'
      : !!error && `${explain(error)} Trying again…`;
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
      <CountrySelect
        none="All countries"
        chosen={country}
        onChange={({ currentTarget }) => choose({ country: currentTarget.value })}
      />
      {team && !ofTeams && (
        <button class="team-filter" onClick={() => choose({ team: undefined })}>
          Only <bdi>{team}</bdi>. Show everyone
        </button>
      )}
      <Podium rows={(top ?? shown)?.podium ?? []} of={of} />
      {!isRound && !course.board && (
        <Choices
          label="Rows"
          names={{ player: 'Players', run: 'Every run' }}
          value={per}
          choose={(chosen) => choose({ per: chosen })}
        />
      )}
      <Search noun={noun} text={q ?? ''} find={(text) => choose({ q: text })} />
      <Rows
        class="rows"
        label={course.board ? 'Best sums' : 'Best runs'}
        of={of}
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
        {trouble || (shown ? noteFor(shown, noun, q, team) : 'Loading…')}
      </p>
      {shown?.pace && game && <p class="legend">{liveRules(game)}</p>}
      {isKnown && !isGone && visitor() && (
        <YourPlace filter={filter} of={of} noun={noun} top={top} />
      )}
      <p class="legend" hidden={ofTeams}>
        <Mark kind="account" /> account <Mark kind="anonymous" /> anonymous
      </p>
      {!hasLinks && course.game && <SummedLinks game={course.game} />}
    </div>
  );
}

/** Links to a game's summed boards, if it has any. */
export function SummedLinks({ game, chosen }: { game: string; chosen?: string }): VNode | null {
  const boards = useSummedBoards()?.filter((board) => board.game === game) ?? [];
  if (boards.length === 0) return null;
  return (
    <nav class="modes" aria-label="Boards">
      {[{ slug: undefined, name: 'Single runs' }, ...boards].map(({ slug, name }) => (
        <a class="button" aria-current={slug === chosen} href={boardUrl({ game, board: slug })}>
          <bdi>{name}</bdi>
        </a>
      ))}
    </nav>
  );
}

function liveRules({ liveLimits }: GameSummary): string {
  return `Live: no gap over ${liveLimits.gapMs / 1000} s, and ${liveLimits.pauseMs / 1000} s of pauses.`;
}

function noteFor(
  { total, per, pace, period, resetsAt }: Board,
  noun: string,
  q?: string,
  team?: string,
): string {
  const count = formatCount(total, per === 'run' ? per : noun);
  if (q) return total === 0 ? 'Nobody on this board has that name.' : `Found ${count}.`;
  if (total === 0 && team) return 'This team has no runs on this board.';
  if (total === 0) return `No ${pace ? 'live ' : ''}runs yet. The first one takes the podium.`;
  const span = resetsAt && `${period}, until ${formatMoment(resetsAt)}`;
  return [count, pace && 'played in real time', span].filter(Boolean).join(' · ');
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

function Search({
  noun,
  text,
  find,
}: {
  noun: string;
  text: string;
  find(text: string): void;
}): VNode {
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
        placeholder={`Find a ${noun}`}
        aria-label={`Find a ${noun}`}
        value={typed}
        onInput={(event) => type(event.currentTarget.value)}
      />
      <button>Find</button>
    </form>
  );
}

interface PlaceProps {
  filter: BoardFilter;
  of: BoardFilter;
  noun: string;
  top?: Board;
}

/** The row of the visitor or their team among its neighbours, however far down the board it is. */
function YourPlace({ filter, of, noun, top }: PlaceProps): VNode {
  const query = { ...filter, ...playerQuery(visitor()!), size: NEIGHBOURHOOD_ROWS };
  const { data, error } = useBelow(top, GAP_MS.page, {
    queryKey: ['around', query],
    queryFn: async ({ signal }) => (await ifFound(client.around(query, { signal }))) ?? null,
  });
  const note = data
    ? `Among ${formatCount(data.total, noun)}.`
    : `You have no ${noun === 'team' ? noun : filter.board ? 'sum' : 'run'} on this board yet.`;
  return (
    <section class="your-place">
      <h3 class="label">Your place on this board</h3>
      <Rows class="neighbours" label="Your neighbours" of={of} rows={data?.scores} />
      <p class="muted">{error ? explain(error) : data === undefined ? 'Loading…' : note}</p>
    </section>
  );
}
