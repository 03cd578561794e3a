import type { Overview } from '#client';
import { setText } from '../shell/dom';
import { client } from '../shell/server';
import { admin, explain } from './session';

const PAUSE_MS = 1000;
const KEPT_MS = 120_000;
/** A busy verifier can miss one roll call. */
const MISSED_ROLL_CALLS = 3;

/** Asks for the overview for as long as someone is signed in, and says in a banner what is down. */
export class Pulse {
  /** The server keeps no history of the backlog, so this is what the tab has seen of it. */
  readonly backlogs: { at: number; pending: number | null }[] = [];
  private missedRollCalls = 0;
  private latest: Overview | undefined;
  private readonly beats = new EventTarget();
  private readonly ending = new AbortController();

  constructor(private readonly banner: HTMLElement) {
    void this.run();
  }

  /** Calls `draw` with the latest overview and each later one, until `signal` aborts. */
  watch(signal: AbortSignal, draw: (overview: Overview) => void): void {
    this.beats.addEventListener('beat', () => draw(this.latest!), { signal });
    if (this.latest) draw(this.latest);
  }

  stop(): void {
    this.ending.abort();
    this.warn('');
  }

  private async run(): Promise<void> {
    const { signal } = this.ending;
    while (!signal.aborted) {
      try {
        if (!document.hidden) await this.beat(signal);
      } catch (error) {
        if (signal.aborted) return;
        this.warn(`${explain(error)} Trying again; the figures are out of date.`, true);
      }
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
  }

  private async beat(signal: AbortSignal): Promise<void> {
    const overview = (this.latest = await admin().overview({ signal }));
    const at = Date.parse(overview.at);
    this.backlogs.push({ at, pending: overview.backlog?.pending ?? null });
    while (this.backlogs[0].at < at - KEPT_MS) this.backlogs.shift();
    this.beats.dispatchEvent(new Event('beat'));
    this.missedRollCalls = overview.verifiers.length > 0 ? 0 : this.missedRollCalls + 1;
    this.warn(await troubleIn(overview, this.missedRollCalls >= MISSED_ROLL_CALLS, signal));
  }

  private warn(text: string, stale = false): void {
    setText(this.banner, text);
    document.body.classList.toggle('stale', stale);
  }
}

async function troubleIn(
  { backlog, projection }: Overview,
  noVerifier: boolean,
  signal: AbortSignal,
): Promise<string> {
  if (!backlog || !projection) {
    const { parts } = await client.ready({ signal });
    if (parts.nats === 'down') return 'NATS is down, so no service can be reached.';
    if (parts.postgres === 'down') return 'Postgres is down, so no run can be stored.';
  }
  const troubles = [
    !backlog && 'run-ticket is not answering: tickets, finishes and moderation are refused.',
    !projection && 'The leaderboard is not answering: boards and search are unavailable.',
    noVerifier && 'No verifier is answering: runs wait for their verdicts.',
  ];
  return troubles.filter(Boolean).join(' ');
}
