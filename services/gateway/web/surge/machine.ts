import { surge } from '#games';
import { AT_LIMIT, Cabinet, type Machine, type RunSoFar } from '../cabinet/cabinet';
import { formatProgress } from '../shell/format';
import { SurgeDemo } from '../well/demo';
import { PlayClock } from './play-clock';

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

  constructor() {
    document.addEventListener('visibilitychange', () => this.tellPace());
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
    this.tellPace();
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
    this.tell();
  }

  private tellPace(): void {
    if (document.hidden) this.cabinet.pace.pause();
    else this.cabinet.pace.go();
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
