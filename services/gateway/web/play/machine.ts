import type { GameSummary } from '#client';
import { announce } from '../../../../libs/kit/browser/changes';
import type { FromFrame, Progress, ToFrame } from '../../../../libs/kit/browser/frame-messages';
import { Cabinet, type Machine, type RunSoFar } from '../cabinet/cabinet';
import { openGame } from '../shell/game-frame';

const NOT_BEGUN = { play: { log: '', durationMs: 0 }, completedLog: '', score: 0, isPaused: false };

/** A studio's game in its frame. The ticket, the key and the outbox stay on this side. */
export class FrameMachine implements Machine {
  readonly cabinet: Cabinet;
  private readonly tell: (message: ToFrame) => void;
  private latest = NOT_BEGUN;

  /** `onLoaded` is told when the game can be played, or has failed. */
  constructor(
    private readonly game: GameSummary,
    modeOf: () => string | undefined,
    private readonly onLoaded: () => void,
  ) {
    this.cabinet = new Cabinet(game, this, modeOf);
    this.tell = openGame(game, this.cabinet.screen, (message) => this.hear(message));
  }

  get isPaused(): boolean {
    return this.latest.isPaused;
  }

  begin(seed: number, attended: boolean): void {
    const { mode, modeData, params, rulesVersion } = this.cabinet.ticket!;
    this.latest = NOT_BEGUN;
    this.tell({ type: 'play', seed, mode, modeData, params, rulesVersion });
    if (!attended || document.hidden) this.pause(true);
  }

  pause(isPaused: boolean): void {
    this.tell({ type: 'pause', isPaused });
  }

  interrupt(ask: () => void): void {
    this.pause(true);
    ask();
  }

  stop(): void {
    this.tell({ type: 'end' });
  }

  gameMs(): number {
    return this.latest.play.durationMs;
  }

  completedLog(): string {
    return this.latest.completedLog;
  }

  soFar(): RunSoFar {
    return { play: this.latest.play, score: this.latest.score, progress: '' };
  }

  private hear(message: FromFrame): void {
    const { cabinet } = this;
    if (message.type === 'ready' || message.type === 'failed') this.onLoaded();
    if (message.type === 'progress' && cabinet.phase === 'playing') this.follow(message);
    if (message.type !== 'failed') return;
    const reason = `The game failed: ${String(message.message).slice(0, 200)}`;
    if (cabinet.phase === 'playing') cabinet.end({ title: 'Run ended', reason });
    else cabinet.prompt(reason);
  }

  private follow({ play, completedLog, score, isPaused, hasEnded }: Progress): void {
    const { cabinet } = this;
    if (isPaused !== this.isPaused) announce();
    // Only these fields, since the play becomes part of a request that bears the visitor's key.
    this.latest = {
      play: { log: String(play.log), durationMs: Number(play.durationMs) || 0 },
      completedLog: String(completedLog),
      score: Math.trunc(score) || 0,
      isPaused: Boolean(isPaused),
    };
    if (hasEnded) return cabinet.end({ title: 'Game over' });
    if (!this.game.live) return;
    if (isPaused) cabinet.pace!.pause();
    else if (!cabinet.renewTicket()) cabinet.pace!.go();
  }
}
