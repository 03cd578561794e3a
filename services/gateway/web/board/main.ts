import type { GameSummary } from '#client';
import { showAccountLink } from '../account/account-link';
import { LiveBoard } from '../boards/live-board';
import { modePicker } from '../boards/mode-picker';
import { byId, el, fill, setText } from '../shell/dom';
import { boardUrl } from '../shell/links';
import { client, explain, patiently } from '../shell/server';

const say = (words: string): void => setText(byId('notice'), words);

function show({ slug, name, description, modes, lowerIsBetter, docsUrl }: GameSummary): void {
  const asked = new URLSearchParams(location.search).get('mode');
  const first = modes.find((mode) => mode === asked) ?? modes.at(0);
  const entitle = (mode?: string): void => {
    document.title = [name, mode, 'Replayboard'].filter(Boolean).join(' · ');
    setText(byId('board-title'), mode ?? 'Leaderboard');
  };
  entitle(first);
  setText(byId('title'), name);
  setText(byId('about'), `${description} The ${lowerIsBetter ? 'lowest' : 'highest'} score wins.`);
  byId<HTMLAnchorElement>('guide').href = docsUrl;
  const board = new LiveBoard(byId('board'), { game: slug, mode: first });

  if (first !== undefined) {
    const picker = modePicker(modes, first, (mode) => {
      history.replaceState(null, '', boardUrl(slug, mode));
      unknownMode.remove();
      entitle(mode);
      board.narrow({ mode });
    });
    const unknownMode = el('p', { class: 'bad' }, `This game has no mode “${asked}”.`);
    fill(byId('picker'), asked !== null && asked !== first && unknownMode, picker);
  }
  byId('waiting').hidden = true;
  byId('game').hidden = false;
}

async function open(): Promise<void> {
  const { games } = await client.games(patiently(say));
  const game = games.find(({ slug }) => slug === location.pathname.split('/')[2]);
  if (game) show(game);
  else say('This server has no such game.');
}

showAccountLink();
open().catch((error: unknown) => say(explain(error)));
