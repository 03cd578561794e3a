import { findGame, findRules } from '#games';
import { followVisitor } from '../account/masthead';
import { byId, setText } from '../shell/dom';
import { formatNumber, formatProgress } from '../shell/format';
import { pathEnd, siteUrl } from '../shell/links';
import { explain } from '../shell/server';
import { show } from '../shell/view';
import { Deck } from './deck';
import { Facts } from './facts';
import { Heading, Share } from './heading';
import { type FoundRun, lookUp } from './lookup';
import { TAPES } from './tapes';

const say = (words: string): void => setText(byId('notice'), words);

function play(found: FoundRun): void {
  const { replay, player } = found;
  const { game: slug, rulesVersion, seed, log, durationMs, verifiedScore } = replay;
  const describe = (why: string): void => show('facts', () => <Facts found={found} why={why} />);
  const [game, rules] = [findGame(slug), findRules(slug, rulesVersion)];
  const GameTape = TAPES[slug]?.[rulesVersion];
  byId('waiting').hidden = true;
  if (!game) return describe('This game has no page here, so the run cannot be watched.');
  if (!rules || !GameTape) {
    return describe(
      `This page cannot play version ${rulesVersion} of the rules of ${game.name}. Try reloading it.`,
    );
  }
  if (verifiedScore === null) return describe('The server has not given this run a score.');
  const { score, row } = rules.replay(seed, { log, durationMs });
  const agreed = score === verifiedScore;

  document.title = `${player.name} · ${game.name} replay · Replayboard`;
  document.body.dataset.game = slug;
  document.body.classList.add('stage');
  show('heading', () => <Heading found={found} />);
  show('proof', () => (
    <>
      <div class="scores">
        <p>
          <span class="label">Server’s score</span>
          <strong id="server-score" class="figure">
            {formatNumber(verifiedScore)}
          </strong>
        </p>
        <p>
          <span class="label">Recomputed here</span>
          <strong id="browser-score" class="figure">
            {formatNumber(score)}
          </strong>
        </p>
      </div>
      <strong class={agreed ? 'good' : 'bad'}>
        {agreed ? '✓ The scores match.' : '✗ The scores differ.'}
      </strong>
      <p class="muted">{`Your browser has just replayed this run’s inputs on seed ${seed}, under version ${rulesVersion} of the rules, to ${formatProgress(row)}.`}</p>
      <Share />
      <a class="button" href={siteUrl(`/${slug}`)}>
        Play {game.name}
      </a>
    </>
  ));
  byId('theatre').hidden = false;
  new Deck(new GameTape(replay, byId('screen')));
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
  play(found);
}

followVisitor();
open().catch((error: unknown) => say(explain(error)));
