import { surge } from '#games';
import { AT_LIMIT, Cabinet, type Machine } from '../cabinet/cabinet';
import { formatProgress } from '../shell/format';
import { SurgeDemo } from '../well/demo';
import { PlayClock } from './play-clock';

/**
 * Bots give the ticket 400 ms, then stop unless the status is `playing`. So a ticket that is late
 * shows as a run whose clock has not started and whose moves do nothing. That has an end, because
 * a bot that never yields would otherwise keep the ticket from arriving, and hang the tab.
 */
const LATE_TICKET = { fromMs: 350, untilMs: 15_000 };

export type Listener = (state: surge.GameState) => void;

/** The one Surge game on the page, which keys, swipes and `window.surge` all drive. */
export class SurgeMachine implements Machine {
  readonly cabinet = new Cabinet(surge.game, this);
  private readonly demo = new SurgeDemo();
  private readonly clock = new PlayClock();
  private readonly listeners = new Set<Listener>();
  private readonly untold: surge.GameState[] = [];
  /** A stand-in until the ticket comes. */
  private run = new surge.Session(0);
  private claimedAt = 0;

  get session(): surge.Session {
    return this.cabinet.phase === 'attract' ? this.demo.session : this.run;
  }

  /** The state at this very millisecond, however long ago the last frame was. */
  state(): surge.GameState {
    this.catchUp();
    return this.snapshot();
  }

  legalMoves(): surge.Direction[] {
    return this.state().status === 'over' ? [] : this.session.engine.legalMoves();
  }

  act(action: surge.Action): surge.GameState {
    this.catchUp();
    if (this.cabinet.phase === 'attract') this.cabinet.claim();
    else if (this.cabinet.phase === 'playing' && this.run.act(action)) this.changed();
    return this.snapshot();
  }

  advance(frameMs: number): void {
    if (this.cabinet.phase === 'attract' && this.demo.advance(frameMs)) this.tell();
    this.catchUp();
  }

  subscribe(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  begin(seed: number): void {
    this.run = new surge.Session(seed);
    this.clock.restart();
  }

  conclude(): ReturnType<Machine['conclude']> {
    const { engine } = this.run;
    return { play: this.run.toPlay(), score: engine.score, progress: formatProgress(engine) };
  }

  onPhase(): void {
    if (this.cabinet.phase === 'claiming') {
      this.run = new surge.Session(0);
      this.claimedAt = performance.now();
    }
    this.tell();
  }

  private catchUp(): void {
    if (this.cabinet.phase !== 'playing') return;
    const { engine } = this.run;
    const { combo, riseDueAtMs } = engine;
    this.run.advance(this.clock.now());
    if (this.run.finished || engine.combo !== combo || engine.riseDueAtMs !== riseDueAtMs)
      this.changed();
  }

  private changed(): void {
    if (!this.run.finished) this.tell();
    else this.cabinet.end(this.run.engine.over ? { title: 'Crushed' } : AT_LIMIT);
  }

  private snapshot(): surge.GameState {
    const { phase } = this.cabinet;
    const state = this.session.state();
    if (phase === 'playing') return state;
    const waitedMs = performance.now() - this.claimedAt;
    const late =
      phase === 'claiming' && waitedMs >= LATE_TICKET.fromMs && waitedMs < LATE_TICKET.untilMs;
    return {
      ...state,
      canVent: false,
      status: phase === 'over' ? 'over' : late ? 'playing' : 'idle',
    };
  }

  /** A listener may itself move. Its change is queued, so that all hear of changes in order. */
  private tell(): void {
    if (this.listeners.size === 0 || this.untold.push(this.snapshot()) > 1) return;
    for (const state of this.untold) {
      for (const listener of [...this.listeners]) {
        try {
          listener(state);
        } catch (error) {
          reportError(error);
        }
      }
    }
    this.untold.length = 0;
  }
}
