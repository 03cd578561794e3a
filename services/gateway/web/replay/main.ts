import type { Replay } from '#client';
import { findGame, findRules } from '#games';
import { byId, setText } from '../shell/dom';
import { formatNumber, formatProgress } from '../shell/format';
import { explain } from '../shell/server';
import { Deck } from './deck';
import { type FoundRun, lookUp } from './lookup';
import { SurgeTape } from './surge-tape';
import type { Tape } from './tape';
import { TidehookTape } from './tidehook-tape';

/** By game, then rules version. A run is never shown under rules other than its own. */
const TAPES: Record<string, Record<number, new (replay: Replay, screen: HTMLElement) => Tape>> = {
  surge: { 1: SurgeTape },
  tidehook: { 1: TidehookTape },
};

const say = (words: string): void => setText(byId('notice'), words);

function show({ replay, name, standing }: FoundRun): void {
  const { game: slug, rulesVersion, seed, log, durationMs, verifiedScore } = replay;
  const game = findGame(slug);
  const rules = findRules(slug, rulesVersion);
  const GameTape = TAPES[slug]?.[rulesVersion];
  if (!game || !rules || !GameTape) {
    return say(
      `This page cannot play version ${rulesVersion} of the rules of ${slug}. Try reloading it.`,
    );
  }
  const { score, row } = rules.replay(seed, { log, durationMs });
  const agreed = score === verifiedScore;

  document.title = `${name} · ${game.name} replay · Replayboard`;
  document.body.dataset.game = slug;
  setText(byId('game'), `${game.name} replay`);
  setText(byId('player'), name);
  setText(byId('standing'), `${standing} · ${formatProgress(row)}`);
  setText(byId('server-score'), formatNumber(verifiedScore));
  setText(byId('browser-score'), formatNumber(score));
  setText(byId('agreement'), agreed ? '✓ The scores match.' : '✗ The scores differ.');
  byId('agreement').className = agreed ? 'good' : 'bad';
  setText(
    byId('source'),
    `Your browser has just replayed this run’s inputs on seed ${seed}, under version ${rulesVersion} of the rules.`,
  );
  Object.assign(byId('try'), { href: `/${slug}`, textContent: `Play ${game.name}` });
  byId('waiting').hidden = true;
  byId('theatre').hidden = false;
  new Deck(new GameTape(replay, byId('screen')));
}

void lookUp(location.pathname.split('/')[2], say)
  .catch(explain)
  .then((found) => (typeof found === 'string' ? say(found) : show(found)));
