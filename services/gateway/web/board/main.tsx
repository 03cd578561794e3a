import type { VNode } from 'preact';
import { followVisitor } from '../account/masthead';
import { BoardView } from '../boards/board';
import { ModePicker } from '../boards/mode-picker';
import { courseName, roundName, roundState, useRound } from '../boards/names';
import { pathEnd } from '../shell/links';
import { explain } from '../shell/server';
import { address, show, useGames } from '../shell/view';

/** Any board of one game, that of a round or of older rules too. */
function BoardPage(): VNode {
  const [{ competition, ...asked }, go] = address();
  const [round, rulesVersion] = [asked.round, asked.rulesVersion].map(
    (text) => Number(text) || undefined,
  );
  const { data: list, error } = useGames();
  const { data: contest } = useRound({ competition, round }, true);
  const game = list?.games.find(({ slug }) => slug === pathEnd());
  if (!game) {
    const words = error ? explain(error) : list ? 'This server has no such game.' : 'Loading…';
    return <p class="notice panel">{words}</p>;
  }

  const { slug, name, description, modes, lowerIsBetter, docsUrl, pageUrl } = game;
  const mode = modes.find((each) => each === asked.mode) ?? modes.at(0);
  const course = competition ? { competition, round } : { game: slug, mode, rulesVersion };
  const title = contest
    ? `${roundName(contest)} · ${roundState(contest)}`
    : (competition ?? courseName(course, list));
  document.title = `${title} · Replayboard`;
  return (
    <div class="column">
      <h1>{name}</h1>
      <p class="muted">{`${description} The ${lowerIsBetter ? 'lowest' : 'highest'} score wins.`}</p>
      {asked.mode && asked.mode !== mode && (
        <p class="bad">This game has no mode “{asked.mode}”.</p>
      )}
      {mode && !competition && (
        <ModePicker
          modes={modes}
          chosen={mode}
          choose={(chosen) => go({ mode: chosen, cursor: undefined })}
        />
      )}
      {pageUrl && (
        <a
          class="button primary"
          href={mode ? `${pageUrl}?${new URLSearchParams({ mode })}` : pageUrl}
        >
          Play {name}
        </a>
      )}
      <section class="stack panel">
        <h2 id="board-title" class="label">
          {title}
        </h2>
        <BoardView course={course} />
      </section>
      <a href={docsUrl}>How to play this game and post a run</a>
    </div>
  );
}

followVisitor();
show('page', () => <BoardPage />);
