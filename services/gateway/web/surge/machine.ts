import { surge } from '#games';
import { AT_LIMIT, Cabinet, type Machine, type RunSoFar } from '../cabinet/cabinet';
import { sound, type Tone } from '../cabinet/sound';
import { PlayClock } from '../../../../libs/kit/browser/play-clock';
import { formatProgress } from '../shell/format';
import { SurgeDemo } from '../well/demo';

/** A hidden tab draws no frames, but a bot's run in one must still meet its rises. */
const HIDDEN_TICK_MS = 250;
const SLIDE: Tone = [180, 140, 0.05];
const VENT: Tone = [900, 90, 0.4, 'sawtooth'];
const RISE: Tone = [70, 140, 0.3, 'square'];
/** A whole tone higher for each step of the combo. */
const merge = (combo: number): Tone => [330 * 1.122 ** combo, 440 * 1.122 ** combo, 0.15];

export type Listener = (state: surge.GameState) => void;

/** The one Surge game on the page, which keys, swipes and `window.surge` all drive. */
export class SurgeMachine implements Machine {
  readonly cabinet = new Cabinet(surge.game, this);
  private readonly demo = new SurgeDemo();
  private clock = new PlayClock();
  /** The run's clock has yet to start, which takes a move. */
  private waiting = false;
  private readonly listeners = new Set<Listener>();
  private readonly untold: surge.GameState[] = [];
  /** A stand-in until the ticket comes. */
  private run = new surge.Session(0);

  constructor() {
    document.addEventListener('visibilitychange', () => this.setClock(!document.hidden));
    setInterval(() => document.hidden && this.catchUp(), HIDDEN_TICK_MS);
  }

  get session(): surge.Session {
    return this.cabinet.phase === 'attract' ? this.demo.session : this.run;
  }

  /** The state at this very millisecond, however long ago the last frame was. */
  state(): surge.GameState {
    this.catchUp();
    return this.snapshot();
  }

  legalMoves(): surge.Direction[] {
    const waiting = this.cabinet.phase === 'claiming';
    return this.state().status === 'over' || waiting ? [] : this.session.engine.legalMoves();
  }

  /** A person's move. A bot's keeps its ticket, whose seed it may have planned for. */
  press(action: surge.Action): void {
    if (!this.cabinet.renewTicket()) this.act(action);
  }

  /** A move starts a clock that was stopped, so that a hidden tab is no way to play without rises. */
  act(action: surge.Action): surge.GameState {
    this.catchUp();
    if (this.cabinet.phase === 'attract') this.cabinet.claim();
    else if (this.cabinet.phase === 'playing') {
      this.waiting = false;
      this.cabinet.prompt('');
      this.setClock(true);
      const { engine } = this.run;
      const { score } = engine;
      if (!this.run.act(action)) return this.snapshot();
      sound(action === 'vent' ? VENT : engine.score > score ? merge(engine.combo) : SLIDE);
      this.changed();
    }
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

  begin(seed: number, attended: boolean): void {
    this.run = new surge.Session(seed);
    this.clock = new PlayClock();
    this.waiting = !attended || document.hidden;
    if (this.waiting) this.cabinet.prompt('Ready. Your first move starts the clock.');
  }

  interrupt(ask: () => void): void {
    this.setClock(false);
    ask();
    this.setClock(true);
  }

  gameMs(): number {
    return this.clock.now();
  }

  completedLog(): string {
    return this.run.completedLog();
  }

  soFar(): RunSoFar {
    const { engine } = this.run;
    return { play: this.run.toPlay(), score: engine.score, progress: formatProgress(engine) };
  }

  onPhase(): void {
    if (this.cabinet.phase === 'claiming') this.run = new surge.Session(0);
    this.setClock(true);
    this.tell();
  }

  private setClock(running: boolean): void {
    const { phase, pace } = this.cabinet;
    if (phase !== 'playing' || this.waiting) return;
    this.clock[running ? 'go' : 'stop']();
    pace![running ? 'go' : 'pause']();
  }

  private catchUp(): void {
    if (this.cabinet.phase !== 'playing') return;
    const { engine } = this.run;
    const { combo, riseDueAtMs } = engine;
    this.run.advance(this.clock.now());
    if (engine.riseDueAtMs !== riseDueAtMs) sound(RISE);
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
    return { ...state, canVent: false, status: phase === 'over' ? 'over' : 'idle' };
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
