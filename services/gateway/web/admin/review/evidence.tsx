import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { AdminReplay, GameSummary } from '#client';
import { Deck } from '../../replay/deck';
import { showViewer, watchOutside } from '../../replay/outside';
import { TAPES } from '../../replay/tapes';
import { download } from '../../shell/dom';
import { formatCount } from '../../shell/format';
import { useGames } from '../games/game-picker';
import { Chart } from '../ui/chart';
import { Button } from '../ui/forms';
import { Actions, Note, type Children } from '../ui/layout';
import { formatSpan, shortId } from '../ui/text';
import { gapsBetweenInputs } from './input-times';

const SPEEDS = [0.5, 1, 2, 4, 8, 16];
/** A log can be megabytes long. */
const SHOWN_LOG_LENGTH = 600;
/** Every run has the same scale, so that a moderator learns what a person's play looks like. */
const [LEAST_MS, MOST_MS] = [1, 10_000];

/** Plays a run if it can, and beside it plots its inputs or else shows its log. */
export function Evidence({ runId, replay }: { runId: string; replay: AdminReplay }): Children {
  const { game, rulesVersion, log } = replay;
  const own = useGames().find(({ slug }) => slug === game);
  // Once, since the deck keeps its own controls and a plot of every input is slow to draw.
  const [player, plot] = useMemo(() => {
    const gapsMs = TAPES[game]?.[rulesVersion] && gapsBetweenInputs(replay);
    const canPlay = gapsMs ?? own?.frameUrl ?? own?.viewerUrl;
    return [
      canPlay && <Player game={own!} replay={replay} />,
      gapsMs && <GapPlot gapsMs={gapsMs} />,
    ];
  }, [runId]);
  const shown = log.length > SHOWN_LOG_LENGTH ? `${log.slice(0, SHOWN_LOG_LENGTH)}…` : log;
  const save = (): void => download(`${game}-${shortId(runId)}.log`, log);
  const bareLog = (
    <div class="stack">
      <Note>
        This page cannot read this game’s log, so it has no {!player && 'replay or '}plot to show.
      </Note>
      {log && <pre tabIndex={0}>{shown}</pre>}
      <Actions>
        <Button label="Download the log" onClick={save} />
      </Actions>
    </div>
  );
  return [player, plot ?? bareLog];
}

/** The deck finds its controls by their ids. A game's own viewer has its own. */
function Player({ game, replay }: { game: GameSummary; replay: AdminReplay }): VNode {
  const screen = useRef<HTMLDivElement>(null);
  const [failure, setFailure] = useState<string>();
  const Tape = TAPES[replay.game]?.[replay.rulesVersion];
  useLayoutEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    if (Tape) new Deck(new Tape(replay, screen.current!), signal);
    else if (!game.frameUrl) showViewer(game, replay, screen.current!);
    else
      watchOutside(game, replay, screen.current!, signal).then(
        ({ tape }) => new Deck(tape, signal),
        ({ message }: Error) => setFailure(message),
      );
    return () => leaving.abort();
  }, []);
  if (failure) return <p class="bad">{failure}</p>;
  return (
    <>
      <div class="screen" ref={screen} />
      <div class="deck" hidden={!Tape && !game.frameUrl}>
        <input id="seek" type="range" min={0} step="any" aria-label="Position" />
        <button id="toggle" type="button" />
        <span id="time" />
        <select id="speed" aria-label="Speed">
          {SPEEDS.map((speed) => (
            <option value={speed} selected={speed === 1}>
              {speed}×
            </option>
          ))}
        </select>
      </div>
    </>
  );
}

/** A dot for each input. A person's make a cloud, and a script's often a line. */
function GapPlot({ gapsMs }: { gapsMs: number[] }): VNode {
  if (gapsMs.length === 0) return <Note>The run has fewer than two inputs.</Note>;
  const sorted = gapsMs.toSorted((a, b) => a - b);
  const [shortest, median, longest] = [0, sorted.length >> 1, -1].map((at) =>
    formatSpan(sorted.at(at)!),
  );
  const of = gapsMs.map((ms) => Math.min(Math.max(ms, LEAST_MS), MOST_MS));
  return (
    <div>
      <h3>Times between inputs</h3>
      <Chart
        label="Times between inputs"
        at={gapsMs.map((_, index) => index + 1)}
        lines={[{ label: 'Gap', colour: 'accent', of, paths: () => null, points: { show: true } }]}
        x={{
          scale: { range: [0, gapsMs.length + 1] },
          incrs: [1, 5, 10, 50, 100, 500, 1000, 5000, 50_000],
        }}
        y={{
          scale: { distr: 3, range: [LEAST_MS / 2, MOST_MS * 2] },
          splits: [LEAST_MS, 10, 100, 1000, MOST_MS],
          filter: (_, marks) => marks,
          format: formatSpan,
          values: ['≤ 1 ms', '10 ms', '100 ms', '1 s', '≥ 10 s'],
          size: 56,
        }}
      />
      <Note>
        {formatCount(gapsMs.length + 1, 'input')}, from left to right. Shortest {shortest}, median{' '}
        {median}, longest {longest}.
      </Note>
    </div>
  );
}
