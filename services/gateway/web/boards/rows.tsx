import type { VNode } from 'preact';
import { formatScore, type BoardFilter, type BoardWindow, type Row, type SumRow } from '#client';
import { isOwnStandIn, isStandIn, visitor } from '../../../../libs/kit/browser/visitor';
import { formatCount, formatNumber, formatProgress } from '../shell/format';
import { boardUrl, playerUrl, runUrl, sumUrl, type Who } from '../shell/links';
import { PlayerLink, PlayerName } from '../shell/player-name';
import { Score } from '../shell/score';
import { useSumFormat, useSummedBoard } from './names';

export const WINDOW_NAMES: Record<BoardWindow, string> = {
  day: 'Day',
  week: 'Week',
  month: 'Month',
  all: 'All time',
};

/** A run, or the sum of a player or a team. */
type AnyRow = Row | SumRow;

const keyOf = (row: AnyRow): string =>
  'id' in row ? row.id : (row.team ?? row.playerId ?? row.name!);
/** Undefined for a team. */
const playerIn = ({ name, playerId = null }: AnyRow): Who | undefined =>
  name === undefined ? undefined : { name, playerId };

export function Podium({ rows, of }: { rows: AnyRow[]; of: BoardFilter }): VNode {
  return (
    <ol class="podium" aria-label="Podium">
      {[rows[0], rows[1], rows[2]].map((row, index) => (
        <li>
          {!row ? (
            <span class="muted">Vacant</span>
          ) : playerIn(row) ? (
            <PlayerLink who={playerIn(row)!} />
          ) : (
            <TeamName team={keyOf(row)} />
          )}
          {row && <RowScore row={row} of={of} />}
          <span class="plinth">{index + 1}</span>
        </li>
      ))}
    </ol>
  );
}

interface RowsProps {
  rows?: AnyRow[];
  /** Those that were shown before. The others light up. */
  known?: AnyRow[];
  /** Their board. */
  of?: BoardFilter;
  class: string;
  label: string;
}

/** A name leads to the player, a team to its runs, and a score to its run or runs. */
export function Rows({ rows = [], known = rows, of = {}, label, class: kind }: RowsProps): VNode {
  const { modes, rulesVersion } = useSummedBoard(of.board) ?? {};
  const summed = { game: of.game, mode: modes?.[0], rulesVersion };
  const line = (row: AnyRow): VNode => {
    const [key, who] = [keyOf(row), playerIn(row)];
    const yours = who && isYours(who);
    const href = !who
      ? boardUrl({ ...summed, team: key })
      : isStandIn(who)
        ? undefined
        : playerUrl(who);
    const fresh = !known.some((each) => keyOf(each) === key);
    return (
      <li key={key} class={`line${yours ? ' you' : ''}${fresh ? ' fresh' : ''}`}>
        <span class="rank">{formatNumber(row.rank)}</span>
        <a class="who" href={href}>
          {who ? <PlayerName who={who} /> : <TeamName team={key} />}
          <small class="name">
            {yours && <b>you </b>}
            {'id' in row ? formatProgress(row) : row.members && formatCount(row.members, 'member')}
          </small>
        </a>
        <RowScore row={row} of={of} />
      </li>
    );
  };
  return (
    <ol class={kind} aria-label={label}>
      {rows.map(line)}
    </ol>
  );
}

const TeamName = ({ team }: { team: string }): VNode => (
  <span class="player">
    <bdi class="name">{team}</bdi>
  </span>
);

function RowScore({ row, of }: { row: AnyRow; of: BoardFilter }): VNode {
  const format = useSumFormat(of.board);
  if ('id' in row) return <RunLink run={row} game={of.game} />;
  const sum = <strong>{formatScore(row.exactScore ?? row.score, format)}</strong>;
  const who = playerIn(row);
  return who && !isStandIn(who) ? (
    <a class="run" href={sumUrl(who, of)} title="See the runs that make up this sum">
      {sum}
    </a>
  ) : (
    <span class="sum">{sum}</span>
  );
}

interface RunLinkProps {
  run: Pick<Row, 'id' | 'score' | 'pace'>;
  game?: string;
}

export function RunLink({ run, game }: RunLinkProps): VNode {
  return (
    <a class="run" href={runUrl(run.id)} title="See this run">
      <LiveMark pace={run.pace} />
      <strong>
        <Score of={run.score} game={game} />
      </strong>
    </a>
  );
}

export function LiveMark({ pace }: { pace?: string }): VNode | null {
  return pace === 'live' ? (
    <span class="live-mark" title="Played in real time">
      live
    </span>
  ) : null;
}

export function isYours(row: Who): boolean {
  const you = visitor();
  if (!you) return false;
  if (you.playerId || row.playerId) return you.playerId === row.playerId;
  // Close to the server's idea of one name in two spellings.
  const fold = (name: string): string => name.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');
  return isOwnStandIn(row) || fold(you.name) === fold(row.name);
}
