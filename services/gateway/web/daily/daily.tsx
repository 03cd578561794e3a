import { useQuery, type UseQueryResult } from '@tanstack/preact-query';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Competition, Row } from '#client';
import { roundLabel, roundState, useRound } from '../boards/names';
import { isYours, Rows, RunLink } from '../boards/rows';
import { currentAccount } from '../../../../libs/kit/browser/visitor';
import { formatCount, formatTime } from '../shell/format';
import { boardUrl } from '../shell/links';
import { PlayerLink } from '../shell/player-name';
import { client, ifFound } from '../shell/server';
import { address, Trouble, useTick } from '../shell/view';

/** It is read and not streamed, since the ordinary boards need the browser's few connections. */
const REFRESH_MS = 10_000;
const TICK_MS = 1000;
const LISTED_ROUNDS = 7;

/** `endsAt` is on the page's steady clock, since the visitor's wall clock may be hours out. */
type Today = Competition & { endsAt: number };

/** Today's round with the visitor's attempts, or null if the server has no Daily. */
export function useDaily(game: string): UseQueryResult<Today | null> {
  return useQuery({
    queryKey: ['daily', game],
    async queryFn({ signal }) {
      // An open Daily is the first of its game's list.
      const own = client.as(currentAccount()?.token);
      const { now, competitions } = await own.competitions({ game, limit: 1, signal });
      const today = competitions.find(({ daily }) => daily);
      if (!today) return null;
      return { ...today, endsAt: performance.now() + Date.parse(today.closesAt) - Date.parse(now) };
    },
    refetchInterval: ({ state: { data } }) =>
      data !== null &&
      Math.min(REFRESH_MS, Math.max(TICK_MS, (data?.endsAt ?? Infinity) - performance.now())),
  });
}

interface Props {
  game: string;
  /** For its part of the address. */
  prefix?: string;
  /** How this page lets the visitor play. */
  children: ComponentChildren;
}

/** A game's Daily: its countdown, attempts, board and past winners. */
export function DailyPanel({ game, prefix, children }: Props): VNode | null {
  const { data: today, error } = useDaily(game);
  const [asked, go] = address(prefix);
  const [unfolded, setUnfolded] = useState(asked.daily !== undefined);
  if (!today) return null;
  const round = Number(asked.daily) || today.round;
  const past = Array.from(
    { length: Math.min(LISTED_ROUNDS, today.round - 1) },
    (_, back) => today.round - 1 - back,
  );
  return (
    <section class="daily stack panel">
      <header>
        <h2 class="label">{today.name}</h2>
        <Countdown endsAt={today.endsAt} />
      </header>
      <p>{attemptsOf(today)}</p>
      <Trouble error={error} />
      {children}
      <RoundBoard today={today} round={round} />
      {round !== today.round && (
        <button onClick={() => go({ daily: undefined })}>Back to today</button>
      )}
      <details
        hidden={past.length === 0}
        open={unfolded}
        onToggle={(event) => setUnfolded(event.currentTarget.open)}
      >
        <summary>Past winners</summary>
        <ol class="winners">
          {unfolded &&
            past.map((each) => (
              <Winner
                key={each}
                today={today}
                round={each}
                choose={() => go({ daily: `${each}` })}
              />
            ))}
        </ol>
      </details>
    </section>
  );
}

function attemptsOf({ attempts, attemptsLeft }: Competition): string {
  if (attemptsLeft === 0) return 'No attempts left. Come back for the next round.';
  const yours =
    attemptsLeft === undefined
      ? `${formatCount(attempts ?? 0, 'attempt')} a day`
      : `${formatCount(attemptsLeft, 'attempt')} left`;
  return `${yours}. Everyone gets the same game, and your best counts.`;
}

function Countdown({ endsAt }: { endsAt: number }): VNode {
  useTick(TICK_MS);
  const leftMs = endsAt - performance.now();
  return (
    <p class="countdown" role="timer">
      {leftMs > 0 ? `Ends in ${formatTime(leftMs)}` : 'Ended'}
    </p>
  );
}

type RoundProps = { today: Competition; round: number };

/** A round, and the top of its board with the visitor's row if that is further down. */
function useStandings({ today, round }: RoundProps, limit?: number) {
  const which = { competition: today.slug, round };
  const { data: contest } = useRound(which, round !== today.round);
  const { data, error } = useQuery({
    queryKey: ['standings', which, limit, contest?.status],
    async queryFn({ signal }): Promise<{ rows: Row[]; total: number }> {
      const { scores, total } = await client.scores({ ...which, limit }, { signal });
      const playerId = currentAccount()?.playerId;
      const isBelow = !limit && playerId && total > scores.length && !scores.some(isYours);
      const yours = isBelow && (await ifFound(client.around({ ...which, playerId, size: 1 })));
      return { rows: yours ? [...scores, ...yours.scores] : scores, total };
    },
    enabled: contest !== undefined,
    refetchInterval: REFRESH_MS,
  });
  return { which, contest, error, ...data };
}

function RoundBoard(props: RoundProps): VNode {
  const { which, contest, error, rows, total } = useStandings(props);
  const { today, round } = props;
  const name =
    round === today.round ? 'Today' : contest && `${roundLabel(contest)}, ${roundState(contest)}`;
  return (
    <>
      <a class="round-caption" href={boardUrl({ game: today.game, ...which })}>
        {total === undefined
          ? 'Loading…'
          : `${name} · ${total === 0 ? 'no entries yet' : formatCount(total, 'player')}`}
      </a>
      <Trouble error={error} />
      <Rows class="round-rows" label="Daily standings" rows={rows} />
    </>
  );
}

function Winner({ choose, ...props }: RoundProps & { choose(): void }): VNode {
  const { contest, rows } = useStandings(props, 1);
  // It holds its place, or an older day that is read sooner would slide away under a finger.
  if (!contest || !rows) return <li class="line" />;
  const isFinal = contest.status === 'final';
  const winner = isFinal && rows.at(0);
  return (
    <li class="line">
      <button title="See this day’s standings" onClick={choose}>
        {roundLabel(contest)}
      </button>
      {winner ? (
        <PlayerLink who={winner} />
      ) : (
        <small>{isFinal ? 'No entries' : 'Not yet final'}</small>
      )}
      {winner && <RunLink run={winner} />}
    </li>
  );
}
