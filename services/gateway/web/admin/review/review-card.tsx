import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { AdminReplay, ReviewRun } from '#client';
import { formatNumber } from '../../shell/format';
import { GroundsFields } from '../acts/dialog';
import { rulingOn } from '../acts/run-acts';
import {
  badges,
  competitionLink,
  flagsOf,
  gameOf,
  isWithheld,
  NO_REPLAY,
  paceOf,
  playerLink,
  runLink,
  scoreOf,
} from '../labels';
import { useRun } from '../runs/run-view';
import { admin, may } from '../session';
import { Button } from '../ui/forms';
import { Facts, Note } from '../ui/layout';
import { Loaded, ONCE, useRead } from '../ui/reads';
import { Evidence } from './evidence';

/** A run is shown for this long before it can be decided, so that a double tap decides only one. */
const GLANCE_MS = 400;
const USUAL_REASON = 'Reviewed in the queue';
const CAUSES = { winner: 'provisional winner', top: 'top 25', flagged: 'flagged' };
/** Each has its first letter for a key. */
const CHOICES = [
  { choice: 'approve', label: 'Approve', style: 'primary' },
  { choice: 'disqualify', label: 'Disqualify', style: 'danger' },
  { choice: 'skip', label: 'Skip', style: '' },
] as const;
export type Choice = (typeof CHOICES)[number]['choice'];

export const causesOf = ({ why, logPruned }: ReviewRun): VNode =>
  badges([...why.map((cause) => CAUSES[cause]), !!logPruned && 'no replay']);

/** Ignores a key that is held down, is part of a browser shortcut, or is typed in a field. */
function pressByKey({ key, repeat, ctrlKey, metaKey, altKey, target }: KeyboardEvent): void {
  const typing = (target as Element).closest('input:not([type=range]), select, textarea');
  if (repeat || ctrlKey || metaKey || altKey || typing || document.querySelector('dialog')) return;
  const buttons = [...document.querySelectorAll<HTMLElement>('.key-bar button')];
  buttons.find((button) => button.ariaKeyShortcuts === key.toLowerCase())?.click();
}

interface CardProps {
  run: ReviewRun;
  choose(choice: Choice, reason: string): Promise<void>;
}

/** All that there is to judge a run by, and the buttons to do it with. */
export function ReviewCard({ run, choose }: CardProps): VNode {
  const { runId, rank, competition, tickets, copiedFrom } = run;
  const detail = useRun(runId);
  const enabled = detail.data !== undefined && !isWithheld(detail.data) && !run.logPruned;
  const replay = useRead(['replay', runId], () => admin().replay<AdminReplay>(runId), {
    ...ONCE,
    enabled,
  });
  const hasLoaded = detail.isFetched && (!enabled || replay.isFetched);
  const card = useRef<HTMLElement>(null);
  const [seen, setSeen] = useState<string>();
  const [isBusy, setBusy] = useState(false);
  const isReady = seen === runId && !isBusy;

  useEffect(() => {
    document.addEventListener('keydown', pressByKey);
    return () => document.removeEventListener('keydown', pressByKey);
  }, []);
  useLayoutEffect(() => {
    if (card.current!.getBoundingClientRect().top < 0) card.current!.scrollIntoView();
    const timer = setTimeout(() => hasLoaded && setSeen(runId), GLANCE_MS);
    return () => clearTimeout(timer);
  }, [runId, hasLoaded]);

  function press(choice: Choice): void {
    if (!isReady) return;
    const reason = card.current!.querySelector<HTMLInputElement>('[name=reason]')?.value.trim();
    setBusy(true);
    void choose(choice, reason || USUAL_REASON).finally(() => setBusy(false));
  }

  const facts = {
    Player: playerLink(run),
    Score: scoreOf(run),
    Game: gameOf(run),
    Rank: rank !== null && formatNumber(rank),
    'Here as': causesOf(run),
    Competition: competition && competitionLink(competition, run.round),
    Pace: detail.data ? paceOf(detail.data) : '–',
    Flags: run.flags.length > 0 && flagsOf(run),
    'Copied from': copiedFrom && runLink(copiedFrom),
    Tickets: tickets
      ? `${formatNumber(tickets.opened)} opened, ${formatNumber(tickets.dropped)} dropped`
      : 'Not known',
    Run: runLink(runId),
  };
  const evidence = (
    <Loaded read={replay}>{(read) => <Evidence runId={runId} replay={read} />}</Loaded>
  );
  const withheld = (
    <Note>
      {run.logPruned ? NO_REPLAY : 'Only an owner can watch this entry until its round closes.'}
    </Note>
  );
  return (
    <section ref={card} class="panel stack review" aria-label="Run under review">
      <div class="stack" key={runId}>
        <Facts of={facts} />
        <p class="problem unknown" role="status">
          {detail.data && !isBusy && rulingOn(detail.data)}
        </p>
        <div class="evidence">
          <Loaded read={detail}>{() => (enabled ? evidence : withheld)}</Loaded>
        </div>
        {may('moderator') && <GroundsFields placeholder={USUAL_REASON} />}
      </div>
      <div class="actions selection key-bar">
        {CHOICES.slice(may('moderator') ? 0 : -1).map(({ choice, label, style }) => (
          // A disabled button would lose the focus.
          <Button
            label={label}
            class={style}
            aria-keyshortcuts={choice[0]}
            aria-disabled={!isReady}
            onClick={() => press(choice)}
          >
            <kbd aria-hidden="true">{label[0]}</kbd>
          </Button>
        ))}
      </div>
    </section>
  );
}
