import type { Overview } from '#client';
import { el } from '../../shell/dom';
import { client } from '../../shell/server';
import { admin, explain } from '../session';
import { refill } from '../ui/layout';
import { RollCall } from './roll-call';
import { troublesIn, warning } from './troubles';

const PAUSE_MS = 1000;
const KEPT_MS = 120_000;

/** Asks for the overview for as long as someone is signed in, and says in a banner what is down. */
export class Pulse {
  /** The server keeps no history of the backlog, so this is what the tab has seen of it. */
  readonly backlogs: { at: number; pending: number | null }[] = [];
  private readonly rollCall = new RollCall();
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
    this.warn([]);
  }

  private async run(): Promise<void> {
    const { signal } = this.ending;
    while (!signal.aborted) {
      try {
        if (!document.hidden) await this.beat(signal);
      } catch (error) {
        if (signal.aborted) return;
        this.warn([warning(`${explain(error)} Trying again; the figures are out of date.`)], true);
      }
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
  }

  private async beat(signal: AbortSignal): Promise<void> {
    const [overview, readiness] = await Promise.all([
      admin().overview({ signal }),
      client.ready({ signal }),
    ]);
    this.latest = overview;
    const at = Date.parse(overview.at);
    this.backlogs.push({ at, pending: overview.backlog?.pending ?? null });
    while (this.backlogs[0].at < at - KEPT_MS) this.backlogs.shift();
    this.beats.dispatchEvent(new Event('beat'));
    this.rollCall.take(overview.verifiers.map(({ id }) => id));
    this.warn(troublesIn(overview, readiness, this.rollCall));
  }

  private warn(warnings: HTMLElement[], stale = false): void {
    refill(this.banner, el('div', {}, ...warnings));
    document.body.classList.toggle('stale', stale);
  }
}
