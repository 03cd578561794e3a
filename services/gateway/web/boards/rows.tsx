import type { VNode } from 'preact';
import type { BoardWindow, Row } from '#client';
import { visitor } from '../../../../libs/kit/browser/visitor';
import { formatNumber, formatProgress } from '../shell/format';
import { playerUrl, runUrl } from '../shell/links';
import { PlayerLink, PlayerName } from '../shell/player-name';

export const WINDOW_NAMES: Record<BoardWindow, string> = {
  day: 'Day',
  week: 'Week',
  month: 'Month',
  all: 'All time',
};

export function Podium({ rows }: { rows: Row[] }): VNode {
  return (
    <ol class="podium" aria-label="Podium">
      {[rows[0], rows[1], rows[2]].map((row, index) => (
        <li>
          {row ? <PlayerLink who={row} /> : <span class="muted">Vacant</span>}
          {row && <RunLink run={row} />}
          <span class="plinth">{index + 1}</span>
        </li>
      ))}
    </ol>
  );
}

interface RowsProps {
  rows?: Row[];
  /** Those that were shown before. The others light up. */
  known?: Row[];
  class: string;
  label: string;
}

/** A name leads to the player, and a score to the run. */
export function Rows({ rows = [], known = rows, label, class: kind }: RowsProps): VNode {
  const line = (row: Row): VNode => {
    const [yours, fresh] = [isYours(row), !known.some(({ id }) => id === row.id)];
    return (
      <li key={row.id} class={`line${yours ? ' you' : ''}${fresh ? ' fresh' : ''}`}>
        <span class="rank">{formatNumber(row.rank)}</span>
        <a class="who" href={playerUrl(row)}>
          <PlayerName who={row} />
          <small class="name">
            {yours && <b>you </b>}
            {formatProgress(row)}
          </small>
        </a>
        <RunLink run={row} />
      </li>
    );
  };
  return (
    <ol class={kind} aria-label={label}>
      {rows.map(line)}
    </ol>
  );
}

export function RunLink({ run }: { run: Pick<Row, 'id' | 'score' | 'pace'> }): VNode {
  return (
    <a class="run" href={runUrl(run.id)} title="See this run">
      <LiveMark pace={run.pace} />
      <strong>{formatNumber(run.score)}</strong>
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

export function isYours(row: Row): boolean {
  const you = visitor();
  if (!you) return false;
  if (you.playerId || row.playerId) return you.playerId === row.playerId;
  // Close to the server's idea of one name in two spellings.
  const fold = (name: string): string => name.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');
  return fold(you.name) === fold(row.name);
}
