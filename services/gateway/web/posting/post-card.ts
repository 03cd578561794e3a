import type { ClientErrorCode, FinishedRun, ReplayboardError } from '#client';
import { type Child, el, fill } from '../shell/dom';
import { formatNumber } from '../shell/format';
import { client, explain, explainRetry } from '../shell/server';
import { forget, keep, type KeptRun, rememberedName, rememberName } from './outbox';

/** After these, no later try can rank the run. */
const FINAL: ClientErrorCode[] = [
  'ticket_expired',
  'ticket_used',
  'run_disqualified',
  'verification_failed',
  'invalid_log',
  'not_found',
];

/** Takes one run from the name form to the server's verdict. */
export class PostCard {
  private readonly input = el('input', {
    name: 'name',
    autocomplete: 'nickname',
    placeholder: 'anon',
    spellcheck: 'false',
    enterkeyhint: 'send',
  });
  private readonly form = el(
    'form',
    {},
    el('label', {}, el('span', { class: 'label' }, 'Your name'), this.input),
    el('button', { class: 'primary' }, 'Post score'),
  );
  private readonly status = el('div', { class: 'post-status', role: 'status' });
  private readonly discarded = new AbortController();
  private settled = false;
  readonly element = el('div', { class: 'post-card', tabindex: -1 }, this.form, this.status);

  constructor(
    readonly run: KeptRun,
    private readonly onSettled?: () => void,
  ) {
    this.input.value = rememberedName();
    this.form.addEventListener('submit', (event) => {
      event.preventDefault();
      rememberName(this.input.value);
      void this.post(this.input.value);
    });
    if (run.name !== undefined) void this.post(run.name);
  }

  /** The player has asked for it to be posted, and there is no verdict yet. */
  get underWay(): boolean {
    return this.run.name !== undefined && !this.settled;
  }

  focusName(): void {
    this.input.focus();
  }

  discard(): void {
    this.discarded.abort();
    forget(this.run);
  }

  private async post(name: string): Promise<void> {
    const { run } = this;
    const { signal } = this.discarded;
    run.name = name;
    keep(run);
    if (this.element.contains(document.activeElement)) this.element.focus();
    this.form.hidden = true;
    this.say('The server is replaying your run…');
    const onRetry = (error: ReplayboardError, pauseMs: number): void =>
      this.say(`${explainRetry(error, pauseMs)} Your run is kept.`);
    try {
      const options = { signal, onRetry, retryForMs: Infinity };
      this.settle(...verdict(await client.finish(run.runId, { name, ...run.play }, options)));
    } catch (error) {
      if (!signal.aborted) this.refused(name, error as ReplayboardError);
    }
  }

  private refused(name: string, error: ReplayboardError): void {
    const reason = el('p', { class: 'bad' }, explain(error));
    if (FINAL.includes(error.code)) return this.settle(reason);
    if (error.code === 'player_banned') {
      delete this.run.name;
      keep(this.run);
      this.form.hidden = false;
      return this.say(reason);
    }
    const retry = el('button', { type: 'button' }, 'Try again');
    retry.addEventListener('click', () => void this.post(name));
    this.say(reason, retry);
  }

  private settle(...outcome: Child[]): void {
    this.settled = true;
    forget(this.run);
    this.say(...outcome);
    this.onSettled?.();
  }

  private say(...words: Child[]): void {
    fill(this.status, ...words);
  }
}

function verdict({
  runId,
  verifiedScore,
  rank,
  playerRank,
  personalBest,
  wonPodium,
  entry,
}: FinishedRun): Child[] {
  const fact = (label: string, value: string, name: string): HTMLElement =>
    el(
      'p',
      {},
      el('span', { class: 'label' }, label),
      el('strong', { class: `figure ${name}` }, value),
    );
  const score = fact('Verified', formatNumber(verifiedScore), 'verified-score good');
  if (rank === null) return [score, 'The boards list only runs that score.'];
  const standing = playerRank === null ? '' : `: player #${formatNumber(playerRank)}`;
  return [
    el('div', { class: 'verdict' }, score, fact('Rank', `#${formatNumber(rank)}`, 'verified-rank')),
    el(
      'p',
      {},
      el('bdi', {}, entry.name),
      `${standing}.`,
      wonPodium ? ' On the podium!' : personalBest && ' A personal best!',
    ),
    el('a', { href: `/runs/${runId}` }, 'Watch the replay'),
  ];
}
