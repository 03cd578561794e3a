import { tidehook } from '#games';
import { type Brush, COLOURS, type Point } from './brush';

/** The arrow is this long at the speed that a clean release needs, and so is the band's edge. */
const BAND_RADIUS = 54;

export function drawRope(
  brush: Brush,
  [x, y]: Point,
  hook: tidehook.ObservedAnchor,
  length: number,
): void {
  const sag = Math.min(40, Math.max(0, length - Math.hypot(hook.x - x, hook.y - y)));
  const points = Array.from({ length: 9 }, (_, joint): Point => {
    const along = joint / 8;
    return [x + (hook.x - x) * along, y + (hook.y - y) * along - 3 * sag * along * (1 - along)];
  });
  brush.line(points, COLOURS.rope, 2);
}

/** The directions of a clean release, with the velocity as an arrow that must reach their edge. */
export function drawCleanBand(
  brush: Brush,
  [x, y]: Point,
  velocity: Point,
  seen: tidehook.Observation,
): void {
  const { min, max } = seen.stage.cleanBand;
  const clean = seen.releaseWouldBeClean;
  const towards = (angle: number, radius: number, from: Point = [x, y]): Point => [
    from[0] + radius * Math.sin(angle),
    from[1] + radius * Math.cos(angle),
  ];
  for (const side of [-1, 1]) {
    const edge = [0, 0.25, 0.5, 0.75, 1].map((part) =>
      towards(side * (Math.atan(min) + part * (Math.atan(max) - Math.atan(min))), BAND_RADIUS),
    );
    brush.shape([[x, y], ...edge], COLOURS.clean + (clean ? '77' : '1f'));
    brush.line(edge, COLOURS.clean + (clean ? 'ff' : '99'), clean ? 3 : 1.5);
  }
  const heading = Math.atan2(...velocity);
  const length = BAND_RADIUS * Math.min(1.4, Math.hypot(...velocity) / tidehook.CLEAN_SPEED);
  if (length < 16) return;
  const tip = towards(heading, length);
  const colour = clean ? '#ffffff' : `${COLOURS.pale}aa`;
  brush.line([[x, y], tip], colour, 2);
  brush.line([towards(heading + 2.6, 7, tip), tip, towards(heading - 2.6, 7, tip)], colour, 2);
}

export function drawCarrier(brush: Brush, [x, y]: Point, [vx, vy]: Point, clean: boolean): void {
  const facing = vx < 0 ? -1 : 1;
  const light = clean ? COLOURS.clean : COLOURS.lantern;
  const flutter = 2 * Math.sin(brush.time * 14);
  brush.glow(x, y, 105, light, '40');
  brush.line(
    [
      [x, y + 1],
      [x - vx * 0.035, y - vy * 0.035 + flutter],
      [x - vx * 0.07, y - vy * 0.07 - 4 - flutter],
    ],
    '#ff7a6b',
    3.5,
  );
  brush.shape(
    [
      [x - 5, y + 3],
      [x + 5, y + 3],
      [x + 9, y - 11],
      [x - 9, y - 11],
    ],
    '#f2a93b',
  );
  brush.disc(x, y + 4, 7.5, COLOURS.lantern);
  brush.disc(x + facing * 1.5, y + 3.5, 4.8, '#1a1530');
  for (const eye of [-0.2, 3.2]) brush.disc(x + facing * eye, y + 4, 1, '#ffffff');
  const lanternX = x + facing * 12;
  brush.glow(lanternX, y - 6, 20, light, 'cc');
  brush.box(lanternX - 2.5, y - 10, 5, 8, '#fffbe8');
}
