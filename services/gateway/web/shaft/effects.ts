import { tidehook } from '#games';
import { prefersStillness } from '../shell/frames';
import { type Brush, COLOURS, type Point } from './brush';
import type { Mishap } from './mishaps';

const CALLOUT_S = 1.1;
const SPARK_S = 0.6;
const TRAIL_TICKS = 16;
/** Keeps a callout's words inside the shaft. */
const CALLOUT_MARGIN = 70;

interface Mark {
  x: number;
  y: number;
  colour: string;
  age: number;
}

/** What tells a player how that went: the trail, sparks, and the points just won. */
export class Effects {
  private callouts: (Mark & { words: string })[] = [];
  private sparks: (Mark & { vx: number; vy: number })[] = [];
  private trail: Point[] = [];

  notice(before: tidehook.Observation, after: tidehook.Observation): void {
    const { x, y } = after.body;
    this.trail = [...this.trail.slice(-TRAIL_TICKS), [before.body.x, before.body.y]];
    const won = (source: keyof typeof after.scoring): number =>
      after.scoring[source] - before.scoring[source];
    if (won('cleanReleases')) {
      this.callOut(`CLEAN +${won('cleanReleases')}`, x, y, COLOURS.clean);
      this.burst(x, y, COLOURS.clean);
    }
    if (won('skips')) this.callOut(`SKIP +${won('skips')}`, x, y + 22, COLOURS.lantern);
    if (won('skims')) this.callOut(`SKIM +${won('skims')}`, x, y + 44, '#a6f0ff');
    if (before.chain > 1 && after.chain === 0) this.callOut('CHAIN LOST', x, y, COLOURS.alarm);
    if (after.endReason === 'water' && !before.endReason) this.burst(x, y, '#a6f0ff');
    const caught = !before.tether && after.anchors.find(({ id }) => id === after.tether?.anchorId);
    if (caught) this.burst(caught.x, caught.y, COLOURS.rope);
  }

  mark({ callout }: Mishap, { x, y }: tidehook.Observation['body']): void {
    this.callOut(callout, x, y - 50, COLOURS.alarm);
    this.burst(x, y, COLOURS.alarm);
  }

  drawTrail(brush: Brush, body: Point): void {
    if (prefersStillness()) return;
    const points = [...this.trail, body];
    for (let index = 1; index < points.length; index++) {
      const nearness = index / points.length;
      brush.line(
        [points[index - 1], points[index]],
        `rgb(255 196 92 / ${0.3 * nearness})`,
        4 * nearness,
      );
    }
  }

  draw(brush: Brush, seconds: number): void {
    const drift = prefersStillness() ? 0 : 30;
    this.sparks = this.sparks.filter((spark) => (spark.age += seconds) < SPARK_S);
    this.callouts = this.callouts.filter((callout) => (callout.age += seconds) < CALLOUT_S);
    for (const { x, y, vx, vy, age, colour } of this.sparks) {
      brush.disc(x + vx * age, y + vy * age - 90 * age * age, 2.2 * (1 - age / SPARK_S), colour);
    }
    for (const { words, x, y, age, colour } of this.callouts) {
      brush.context.globalAlpha = Math.min(1, 3 * (1 - age / CALLOUT_S));
      brush.text(words, x, y + 24 + drift * age, 16, colour);
    }
    brush.context.globalAlpha = 1;
  }

  private callOut(words: string, x: number, y: number, colour: string): void {
    const inside = Math.min(Math.max(x, CALLOUT_MARGIN), tidehook.SHAFT_WIDTH - CALLOUT_MARGIN);
    this.callouts.push({ words, x: inside, y, colour, age: 0 });
  }

  private burst(x: number, y: number, colour: string): void {
    if (prefersStillness()) return;
    const speed = (): number => 200 * (Math.random() - 0.5);
    for (let spark = 0; spark < 12; spark++)
      this.sparks.push({ x, y, colour, age: 0, vx: speed(), vy: speed() });
  }
}
