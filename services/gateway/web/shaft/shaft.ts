import { tidehook } from '#games';
import { el } from '../shell/dom';
import { prefersStillness } from '../shell/frames';
import { drawAnchor, drawKelpBudget, drawTarget } from './anchors';
import { Brush, type Point } from './brush';
import { drawCarrier, drawCleanBand, drawRope } from './carrier';
import { Draught } from './draught';
import { Effects } from './effects';
import { Hud } from './hud';
import { mishapIn, shelfAdvice } from './mishaps';
import { drawBackdrop, drawRock, drawStageLines, drawWater, WALL } from './scenery';

export const TICK_MS = 1000 / tidehook.TICKS_PER_SECOND;
const VIEW_WIDTH = tidehook.SHAFT_WIDTH + 2 * WALL;
/** The camera trails the body, so that a swing does not rock the whole picture. */
const CAMERA = { lagMs: 450, slackShare: 0.2, bodyShare: 0.44 };
/** Finer than this costs a phone frames and shows no more. */
const MAX_PIXEL_RATIO = 2;
/** Long enough to read a line. */
const ADVICE_TICKS = 2 * tidehook.TICKS_PER_SECOND;

/** Draws Tidehook, for play, demos and replays alike, blending the last two ticks. */
export class Shaft {
  private readonly canvas = el('canvas', { role: 'img', 'aria-label': 'The shaft' });
  private readonly brush = new Brush(this.canvas.getContext('2d', { alpha: false })!);
  private readonly hud = new Hud();
  private effects = new Effects();
  private ticks: [before: tidehook.Observation, after: tidehook.Observation] | undefined;
  private cameraY = 0;
  private advice: { words: string; untilTick: number } | undefined;
  private readonly draught = new Draught();

  constructor(root: HTMLElement) {
    root.classList.add('shaft');
    root.append(this.canvas, this.hud.element);
  }

  /** Jumps to a moment that does not follow from the last. */
  cut(seen: tidehook.Observation): void {
    this.ticks = [seen, seen];
    this.cameraY = seen.body.y;
    this.effects = new Effects();
    this.advice = undefined;
  }

  /** `hold` is the input that led to `seen`. */
  tick(seen: tidehook.Observation, hold: boolean): void {
    if (!this.ticks) return this.cut(seen);
    this.ticks = [this.ticks[1], seen];
    this.effects.notice(...this.ticks);
    const mishap = mishapIn(...this.ticks, hold);
    if (!mishap) return;
    this.effects.mark(mishap, seen.body);
    this.advice = { words: mishap.advice, untilTick: seen.tick + ADVICE_TICKS };
  }

  /** `blend` runs from 0, the tick before last, to 1, the last. */
  draw(blend: number, frameMs: number): void {
    if (!this.ticks || this.canvas.clientWidth === 0) return;
    const { brush, effects } = this;
    const [before, seen] = this.ticks;
    const mix = (from: number, to: number): number => from + (to - from) * blend;
    const body: Point = [mix(before.body.x, seen.body.x), mix(before.body.y, seen.body.y)];
    const velocity: Point = [mix(before.body.vx, seen.body.vx), mix(before.body.vy, seen.body.vy)];
    const anchors = seen.anchors.map((anchor) => {
      const was = before.anchors.find(({ id }) => id === anchor.id) ?? anchor;
      return { ...anchor, x: mix(was.x, anchor.x) };
    });
    const target = anchors.find(({ id }) => id === seen.candidate?.anchorId);
    const held = anchors.find(({ id }) => id === seen.tether?.anchorId);

    this.aim(body[1], frameMs);
    drawBackdrop(brush);
    drawStageLines(brush);
    this.draught.draw(brush, seen.draught);
    drawRock(brush, seen.shelves);
    effects.drawTrail(brush, body);
    if (held && seen.tether) {
      const { ropeLength, kelpTicksLeft } = seen.tether;
      drawRope(brush, body, held, ropeLength);
      drawCleanBand(brush, body, velocity, seen);
      if (kelpTicksLeft !== null)
        drawKelpBudget(brush, held, kelpTicksLeft / seen.stage.kelpHoldTicks);
    }
    for (const anchor of anchors) drawAnchor(brush, anchor);
    if (target) drawTarget(brush, target, body, seen.wouldGrab);
    drawCarrier(brush, body, velocity, seen.releaseWouldBeClean);
    drawWater(brush, mix(before.waterY, seen.waterY));
    effects.draw(brush, frameMs / 1000);
    const recent = this.advice && seen.tick < this.advice.untilTick ? this.advice.words : '';
    this.hud.show(seen, shelfAdvice(seen) ?? recent);
  }

  private aim(bodyY: number, frameMs: number): void {
    const { canvas, brush } = this;
    const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) =>
      Math.round(size * ratio),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const scale = width / VIEW_WIDTH;
    const viewHeight = height / scale;

    const slack = viewHeight * CAMERA.slackShare;
    const lag = (this.cameraY - bodyY) * Math.exp(-frameMs / CAMERA.lagMs);
    this.cameraY = bodyY + Math.min(Math.max(lag, -slack), slack);
    brush.bottom = this.cameraY - viewHeight * CAMERA.bodyShare;
    brush.top = brush.bottom + viewHeight;
    if (!prefersStillness()) brush.time += frameMs / 1000;
    brush.context.setTransform(scale, 0, 0, -scale, WALL * scale, brush.top * scale);
  }
}
