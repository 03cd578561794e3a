/** How a player, a run and a round are shown, wherever they stand. */
import type { VNode } from 'preact';
import { formatScore, type AdminRun, type AdminRunDetail } from '#client';
import { addressOf } from './addresses';
import { useGames } from './games/game-picker';
import { Badge, Badges, type Children } from './ui/layout';
import { link, shortId, usersText } from './ui/text';

/** An anonymous player has no id, and an erased one no name. */
export interface Player {
  name: string | null;
  playerId: string | null;
}

export const choiceOf = ({ name, playerId }: Player): { name: string } | { playerId: string } =>
  playerId ? { playerId } : { name: name ?? '' };

/** An account and an anonymous player may have the same name, so an account is marked. */
export function playerLink({ name, playerId }: Player): Children {
  if (!name && !playerId) return '–';
  return (
    <Badges>
      {link(addressOf('players', choiceOf({ name, playerId })), usersText(name || playerId!))}
      {playerId && <Badge of="account" />}
    </Badges>
  );
}

export const runLink = (runId: string): VNode => (
  <a href={`#runs/${runId}`} title={runId}>
    <code>{shortId(runId)}</code>
  </a>
);

export const competitionLink = (slug: string, round?: number): VNode =>
  link(`#competitions/${slug}`, round === undefined ? slug : `${slug}, round ${round}`);

export const badges = (words: readonly (string | false)[], tone?: 'warn'): VNode => (
  <Badges>{words.map((word) => word && <Badge of={word} tone={tone} />)}</Badges>
);

export const gameOf = ({ game, mode }: AdminRun): Children =>
  mode === undefined ? game : [`${game} · `, usersText(mode)];

export const statusOf = ({ status, banned }: AdminRun): VNode =>
  badges([status, banned && 'banned']);

export const flagsOf = ({ flags }: AdminRun): Children =>
  flags.length > 0 ? badges(flags, 'warn') : '–';

type Scored = { game?: string; score: number | null; previousScore?: number | null };

export const scoreOf = ({ game, score, previousScore }: Scored): VNode => (
  <Score {...{ game, score, previousScore }} />
);

function Score({ game, score, previousScore: was }: Scored): VNode {
  const format = useGames().find(({ slug }) => slug === game)?.scoreFormat;
  return (
    <Badges>
      {score === null ? '–' : formatScore(score, format)}
      {typeof was === 'number' && <Badge of={`was ${formatScore(was, format)}`} tone="warn" />}
    </Badges>
  );
}

export const NO_REPLAY = 'It has no replay, since its input log has been pruned.';

/** As its latest verdict has it. */
export function paceOf({ events }: AdminRunDetail): Children {
  const verdict = events.findLast((event) => event.type === 'RunVerified');
  if (!verdict) return '–';
  const { pace, paceReason = 'no-receipts' } = verdict.data;
  return badges(pace === 'live' ? [pace] : ['open', paceReason]);
}

/** Its round is under way, so its seed and its replay are shown only to an owner. */
export const isWithheld = ({ events }: AdminRunDetail): boolean =>
  events.some(({ withheld }) => withheld);
