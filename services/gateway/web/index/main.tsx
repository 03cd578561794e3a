import type { VNode } from 'preact';
import type { GameSummary } from '#client';
import { followVisitor } from '../account/masthead';
import { BoardView } from '../boards/board';
import { PlayLink, playUrl } from '../boards/play-link';
import { DailyPanel } from '../daily/daily';
import { watchOutbox } from '../../../../libs/kit/browser/post';
import { Tray } from '../posting/tray';
import { TidehookDemo } from '../shaft/demo';
import { Shaft } from '../shaft/shaft';
import { byId } from '../shell/dom';
import { everyFrame } from '../shell/frames';
import { gameUrl, siteUrl } from '../shell/links';
import { explain } from '../shell/server';
import { show, useGames } from '../shell/view';
import { SurgeDemo } from '../well/demo';
import { Well } from '../well/well';

const POSTERS = ['surge', 'tidehook'];
const LISTED_MODES = 8;

/** A card for each loaded game that the page's markup has no poster for. */
function OtherGames(): VNode {
  const { data, error } = useGames();
  if (!data && error)
    return <p class="muted">This server’s other games could not be listed. {explain(error)}</p>;
  return <>{data?.games.filter(({ slug }) => !POSTERS.includes(slug)).map(card)}</>;
}

function card(game: GameSummary): VNode {
  const { slug, name, description, modes, lowerIsBetter } = game;
  return (
    <section class="game other-game panel" aria-label={name}>
      <h2>{name}</h2>
      <p class="muted">{description}</p>
      <p class="label">{lowerIsBetter ? 'lowest' : 'highest'} score wins</p>
      <div class="modes">
        {modes.slice(0, LISTED_MODES).map((mode) => (
          <a class="button" href={`${gameUrl(slug)}?${new URLSearchParams({ mode })}`}>
            {mode}
          </a>
        ))}
      </div>
      {modes.length > LISTED_MODES && <p class="muted">Its boards have more modes.</p>}
      <div class="actions">
        <PlayLink game={game} />
        <a class={playUrl(game) ? 'button' : 'button primary'} href={gameUrl(slug)}>
          See the boards
        </a>
      </div>
    </section>
  );
}

followVisitor();
watchOutbox();
show('earlier', () => <Tray />);
show('other-games', () => <OtherGames />);
for (const game of POSTERS) {
  show(`${game}-standings`, () => (
    <>
      <DailyPanel game={game} prefix={`${game}.`}>
        <a class="button" href={siteUrl(`/${game}#daily`)}>
          Go to the Daily
        </a>
      </DailyPanel>
      <BoardView course={{ game }} prefix={`${game}.`} />
    </>
  ));
}

const well = new Well(byId('surge-demo'));
const surgeDemo = new SurgeDemo();
const tidehookDemo = new TidehookDemo(new Shaft(byId('tidehook-demo')));

everyFrame((frameMs) => {
  surgeDemo.advance(frameMs);
  well.draw(surgeDemo.session);
  tidehookDemo.draw(frameMs);
});
