import type { Ticket } from '#contracts';
import { findGame, type Play, type Random } from '#games';
import { PUPPET_GAME } from '../harness/wasm-puppet';
import type { Sent } from './ledger';
import { game as hurdles, ILLEGAL_LOG, POISONS, UNFINISHED_LOG } from './hurdles';

/** A play with what the server must make of it. */
export type JudgedPlay = Pick<Sent, 'due' | 'score' | 'tieBreak'> & { play: Play };

/** Short runs are cheap to play, and they tie often, which tests the boards' order. */
const ACTIONS = { least: 20, spread: 200 };
const ODD_LOGS = [ILLEGAL_LOG, UNFINISHED_LOG];
/** Of Hurdles or Puppet, the odd ones included. */
const LOGS = 20;
const TRAPPED = { due: 'failed', score: 0 } as const;
const FRESH_INSTANCE = { due: 'listed', score: 1 } as const;

/** A bot's play or, for Hurdles, the given log or else a random one, now and then an odd one. */
export function playOn(ticket: Ticket, random: Random, log?: string): JudgedPlay {
  if (ticket.game === hurdles.slug) {
    const choice = random.pick(LOGS);
    return judgeHurdles(ticket, log ?? ODD_LOGS[choice] ?? String(choice));
  }
  if (ticket.game === PUPPET_GAME.slug) {
    // Its score is the number of runs that its instance has seen, and `t` makes it trap.
    const play = { log: random.pick(LOGS) === 0 ? 't' : '1', durationMs: 0 };
    return { play, tieBreak: 0, ...(play.log === 't' ? TRAPPED : FRESH_INSTANCE) };
  }
  const { bots, rules } = findGame(ticket.game)!;
  const maxActions = ACTIONS.least + random.pick(ACTIONS.spread);
  const play = bots[0].play(ticket.seed, { maxActions });
  const { score, tieBreak } = rules[ticket.rulesVersion].replay(ticket.seed, play);
  return { play, score, tieBreak, due: score > 0 ? 'listed' : 'unlisted' };
}

/** A published level is called `level <its data>`. */
function judgeHurdles({ seed, mode, params }: Ticket, log: string): JudgedPlay {
  const unscored = { play: { log, durationMs: 0 }, score: 0, tieBreak: 0 };
  if (POISONS.some((poison) => poison === log)) return { ...unscored, due: 'failed' };
  const modeData = /^level (\d+)$/.exec(mode!)?.[1];
  const outcome = hurdles.rules[1].replay(seed, { ...unscored.play, mode, modeData, params });
  if ('rejected' in outcome) return { ...unscored, due: 'rejected' };
  const { score, tieBreak = 0, listed = true } = outcome;
  return { ...unscored, score, tieBreak, due: listed ? 'listed' : 'unlisted' };
}
