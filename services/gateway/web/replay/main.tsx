import { formatScore, type GameSummary } from '#client';
import { findGame, findRules } from '#games';
import { followVisitor } from '../account/masthead';
import { PlayLink } from '../boards/play-link';
import { byId, setText } from '../shell/dom';
import { pathEnd, siteUrl } from '../shell/links';
import { client, explain, patiently } from '../shell/server';
import { show } from '../shell/view';
import { Deck } from './deck';
import { Facts } from './facts';
import { Heading, Share } from './heading';
import { type FoundRun, lookUp } from './lookup';
import { showViewer, watchOutside } from './outside';
import { TAPES } from './tapes';

type Watched = Awaited<ReturnType<typeof watchOutside>>;

const say = (words: string): void => setText(byId('notice'), words);

/** Gives the run's tape with the score that it comes to here, or why it has none. */
async function load({ replay }: FoundRun, game?: GameSummary): Promise<Watched | string> {
  const { game: slug, rulesVersion, seed } = replay;
  const screen = byId('screen');
  const [rules, GameTape] = [findRules(slug, rulesVersion), TAPES[slug]?.[rulesVersion]];
  if (replay.verifiedScore === null) return 'The server has not given this run a score.';
  if (rules && GameTape)
    return { score: rules.replay(seed, replay).score, tape: new GameTape(replay, screen) };
  if (findGame(slug))
    return `This page cannot play version ${rulesVersion} of the rules. Try reloading it.`;
  if (game?.frameUrl)
    return watchOutside(game, replay, screen).catch(({ message }: Error) => message);
  if (!game?.viewerUrl) return 'This game has no page here, so the run cannot be watched.';
  showViewer(game, replay, byId('viewer'));
  return 'This is the game’s own viewer. The score is the server’s.';
}

async function play(found: FoundRun): Promise<void> {
  const { replay, player } = found;
  const { game: slug, rulesVersion, seed, verifiedScore } = replay;
  const game = findGame(slug)
    ? undefined
    : (await client.games(patiently(say))).games.find((each) => each.slug === slug);
  const watched = await load(found, game);
  byId('waiting').hidden = true;
  if (typeof watched === 'string')
    return show('facts', () => <Facts found={found} why={watched} />);
  const { score, tape } = watched;
  const { name } = game ?? findGame(slug)!;
  const agreed = score === verifiedScore;

  document.title = `${player.name} · ${name} replay · Replayboard`;
  document.body.dataset.game = slug;
  document.body.classList.add('stage');
  show('heading', () => <Heading found={found} />);
  show('proof', () => (
    <>
      <div class="scores">
        <p>
          <span class="label">Server’s score</span>
          <strong id="server-score" class="figure">
            {formatScore(verifiedScore!, game?.scoreFormat)}
          </strong>
        </p>
        <p>
          <span class="label">Recomputed here</span>
          <strong id="browser-score" class="figure">
            {score === undefined ? 'Rejected' : formatScore(score, game?.scoreFormat)}
          </strong>
        </p>
      </div>
      <strong class={agreed ? 'good' : 'bad'}>
        {agreed ? '✓ The scores match.' : '✗ The scores differ.'}
      </strong>
      <p class="muted">{`Your browser has just replayed this run’s inputs on seed ${seed}, under version ${rulesVersion} of the rules.`}</p>
      <Share />
      {game ? (
        <PlayLink game={game} mode={replay.mode} />
      ) : (
        <a class="button" href={siteUrl(`/${slug}`)}>
          Play {name}
        </a>
      )}
    </>
  ));
  byId('theatre').hidden = false;
  new Deck(tape);
}

/** Back and Forward can bring a page back from memory after its moderator has signed out. */
function forgetOnLeaving(): void {
  addEventListener('pagehide', () => {
    document.title = 'Replayboard';
    document.body.replaceChildren();
  });
  addEventListener('pageshow', ({ persisted }) => persisted && location.reload());
}

async function open(): Promise<void> {
  const found = await lookUp(pathEnd(), say);
  if (typeof found === 'string') return say(found);
  if (found.withheld) forgetOnLeaving();
  await play(found);
}

followVisitor();
open().catch((error: unknown) => say(explain(error)));
