import { tidehook } from '#games';
import type { Brush } from './brush';
import { grain, rungs } from './scenery';

/** Units a second that a streak drifts, and units of its length, for each unit of draught. */
const DRIFT = 5;
const LENGTH = 1.3;
const SPACING = 38;

/** Streaks that drift with the draught, longer and faster as it grows. */
export class Draught {
  private drifted = 0;
  private drawnAt = 0;

  draw(brush: Brush, draught: number): void {
    this.drifted += draught * DRIFT * (brush.time - this.drawnAt);
    this.drawnAt = brush.time;
    const width = tidehook.SHAFT_WIDTH;
    const tail = Math.sign(draught) * 6 + draught * LENGTH;
    rungs(brush, SPACING, 1, (index, y) => {
      const along = grain(index) * width + this.drifted * (0.7 + 0.6 * grain(index + 0.5));
      const x = ((along % width) + width) % width;
      brush.line(
        [
          [x - tail, y],
          [x, y],
        ],
        '#cfe4ff38',
        1.5,
      );
      brush.disc(x, y, 1.3, '#cfe4ff77');
    });
  }
}
