import type { VNode } from 'preact';
import { roundName, useCourseName, useRound } from '../boards/names';
import { LiveMark } from '../boards/rows';
import { formatMoment, formatNumber } from '../shell/format';
import { boardUrl } from '../shell/links';
import { PlayerLink } from '../shell/player-name';
import { Act, copy } from '../shell/view';
import type { FoundRun } from './lookup';

/** Whose run it is, when it was played, and where it stands. */
export function Heading({ found: { run, player, withheld } }: { found: FoundRun }): VNode {
  const { game, mode, rulesVersion, competition, rank, playerRank, createdAt } = run;
  const course = useCourseName(run);
  const { data: round } = useRound(run);
  // Such an entry is only on its round's board, which ranks players.
  const standing =
    round?.seed === 'shared' ? (
      <a href={boardUrl(run)}>
        {playerRank ? `Player #${formatNumber(playerRank)}` : 'An entry'} in {roundName(round)}
      </a>
    ) : rank ? (
      <a href={boardUrl({ game, mode, rulesVersion, per: 'run' })}>
        #{formatNumber(rank)} of all runs of {course}
      </a>
    ) : (
      'unranked'
    );
  return (
    <>
      <h1 id="player">
        <PlayerLink who={player} />
      </h1>
      <p id="standing" class="muted">
        <LiveMark pace={run.pace} /> {withheld ?? ((round || !competition) && standing)}
        {createdAt && (
          <>
            {' '}
            · <time dateTime={createdAt}>{formatMoment(createdAt)}</time>
          </>
        )}
      </p>
    </>
  );
}

export function Share(): VNode {
  const share = async (): Promise<string | void> => {
    const url = location.href;
    // It also fails when the visitor closes the sheet.
    if ('share' in navigator)
      return navigator.share({ title: document.title, url }).catch(() => undefined);
    return (await copy(url)) ? 'The link is copied.' : url;
  };
  return (
    <Act act={share}>
      <button>Share</button>
    </Act>
  );
}
