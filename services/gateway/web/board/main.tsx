import { keepPreviousData, useQuery } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { followVisitor } from '../account/masthead';
import { BoardView, SummedLinks } from '../boards/board';
import { ModePicker, modeToShow } from '../boards/mode-picker';
import {
  roundName,
  roundState,
  termsOf,
  useCourseName,
  useMode,
  useRound,
  useSummedBoard,
} from '../boards/names';
import { PlayLink } from '../boards/play-link';
import { pathEnd } from '../shell/links';
import { explain } from '../shell/server';
import { address, show, useGames } from '../shell/view';

/** Any board of one game, that of a round or of older rules too. */
function BoardPage(): VNode {
  const [{ competition, board, ...asked }, go] = address();
  const [round, rulesVersion] = [asked.round, asked.rulesVersion].map(
    (text) => Number(text) || undefined,
  );
  const { data: list, error } = useGames();
  const { data: contest } = useRound({ competition, round }, true);
  const summed = useSummedBoard(board);
  const game = list?.games.find(({ slug }) => slug === pathEnd());
  const { data: picked, error: trouble } = useQuery({
    queryKey: ['mode', game?.slug, asked.mode],
    queryFn: async () => ({ mode: await modeToShow(game!, asked.mode), asked: asked.mode }),
    enabled: game !== undefined,
    placeholderData: keepPreviousData,
    staleTime: 'static',
  });
  const mode = competition ? contest?.mode : board ? summed?.modes?.[0] : picked?.mode;
  const level = useMode({ game: game?.slug, mode });
  const courseName = useCourseName({ game: game?.slug, mode, rulesVersion });
  if (!game || !picked) {
    const failure = error ?? trouble;
    const words = failure
      ? explain(failure)
      : list && !game
        ? 'This server has no such game.'
        : 'Loading…';
    return <p class="notice panel">{words}</p>;
  }

  const { slug, name, description, lowerIsBetter, docsUrl } = game;
  if (game.hasModes && !mode && !competition && !board)
    return <p class="notice panel">{name} has no levels yet.</p>;
  const own = board ? { board } : { mode, rulesVersion };
  const course = competition ? { competition, round } : { game: slug, ...own };
  const title = contest
    ? `${roundName(contest)} · ${roundState(contest)}`
    : (competition ?? summed?.name ?? board ?? courseName);
  document.title = `${title} · Replayboard`;
  return (
    <div class="column">
      <h1>{name}</h1>
      <p class="muted">
        {description}{' '}
        {summed
          ? termsOf(summed, lowerIsBetter, level.name)
          : `The ${lowerIsBetter ? 'lowest' : 'highest'} score wins.`}
      </p>
      <SummedLinks game={slug} chosen={competition ?? board} />
      {picked.asked && picked.asked !== picked.mode && (
        <p class="bad">This game has no mode “{picked.asked}”.</p>
      )}
      {mode && !competition && !board && (
        <ModePicker
          game={game}
          chosen={mode}
          choose={(chosen) => go({ mode: chosen, cursor: undefined })}
        />
      )}
      <PlayLink game={game} mode={mode} />
      <section class="stack panel">
        <h2 id="board-title" class="label">
          {title}
        </h2>
        <BoardView course={course} hasLinks />
      </section>
      <a href={docsUrl}>How to play this game and post a run</a>
    </div>
  );
}

followVisitor();
show('page', () => <BoardPage />);
