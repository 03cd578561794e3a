import { MAX_SEED, surge } from '#games';
import { prefersStillness } from '../shell/frames';

const PACE_MS = 420;
/** Moves made before it is shown, so that it opens on a board worth seeing. */
const HEAD_START = 45;

/** Surge playing itself on a local seed. It has no ticket, so it cannot be posted. */
export class SurgeDemo {
  session = openDemo();
  private sinceMoveMs = 0;

  /** Gives whether the board changed. */
  advance(frameMs: number): boolean {
    if (prefersStillness()) return false;
    const { session } = this;
    session.advance(session.engine.elapsedMs + Math.round(frameMs));
    this.sinceMoveMs += frameMs;
    if (this.sinceMoveMs < PACE_MS) return false;
    this.sinceMoveMs = 0;
    if (session.finished) this.session = openDemo();
    else move(session);
    return true;
  }
}

function openDemo(): surge.Session {
  const session = new surge.Session(Math.floor(Math.random() * MAX_SEED));
  for (let moves = 0; moves < HEAD_START; moves++) {
    session.advance(moves * PACE_MS);
    move(session);
  }
  return session;
}

function move(session: surge.Session): void {
  const action = surge.simpleAction(session.engine);
  if (action) session.act(action);
}
