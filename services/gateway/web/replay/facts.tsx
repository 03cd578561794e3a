import type { VNode } from 'preact';
import { formatScore } from '#client';
import { useCourseName, useMode } from '../boards/names';
import { download } from '../shell/dom';
import { formatTime } from '../shell/format';
import { useGames } from '../shell/view';
import { Heading, Share } from './heading';
import type { FoundRun } from './lookup';

/** A log can be megabytes long. */
const SHOWN_LOG_LENGTH = 2000;

/** For a run that this page cannot play: what is known of it, and its log. */
export function Facts({ found, why }: { found: FoundRun; why: string }): VNode {
  const { run, replay, player, details } = found;
  const { game, mode, rulesVersion, seed, log, durationMs, verifiedScore } = replay;
  const list = useGames().data;
  const name = useCourseName({ game });
  const format = list?.games.find(({ slug }) => slug === game)?.scoreFormat;
  const file = `${game}-${run.runId}`;
  const facts = [
    ['Game', name],
    ['Mode', useMode({ game, mode }).name],
    ['Score', verifiedScore === null ? undefined : formatScore(verifiedScore, format)],
    ['Length', durationMs > 0 ? formatTime(durationMs) : undefined],
    ['Seed', seed],
    ['Rules version', rulesVersion],
    ...Object.entries(details),
  ].filter(([, value]) => value !== undefined);

  document.title = `${player.name} · ${name} run · Replayboard`;
  return (
    <>
      <Heading found={found} />
      <p class="muted">{why}</p>
      <dl class="panel">
        {facts.flatMap(([label, value]) => [
          <dt>{label}</dt>,
          <dd>{typeof value === 'object' ? JSON.stringify(value) : String(value)}</dd>,
        ])}
      </dl>
      <h2 class="label">Log</h2>
      <pre class="panel" tabIndex={0}>
        {log.length > SHOWN_LOG_LENGTH ? `${log.slice(0, SHOWN_LOG_LENGTH)}…` : log}
      </pre>
      <div class="actions">
        <button class="primary" onClick={() => download(`${file}.log`, log)}>
          Download the log
        </button>
        <button onClick={() => download(`${file}.json`, JSON.stringify(replay))}>
          Download as JSON
        </button>
        <Share />
      </div>
    </>
  );
}
