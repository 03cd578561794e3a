import type { tidehook } from '#games';
import { type Brush, COLOURS, type Point } from './brush';

type Anchor = tidehook.ObservedAnchor;

/** Each kind has a shape of its own as well as a colour. */
const PAINTERS: Record<tidehook.AnchorKind, (brush: Brush, anchor: Anchor) => void> = {
  ring(brush, { x, y }) {
    brush.box(x - 5, y + 7, 10, 7, '#62759c');
    brush.arc(x, y, 8, '#c9d6ee', 3.5);
    brush.arc(x, y, 8, '#ffffff', 1.5, 0.25, 0.45);
  },
  snag(brush, { x, y, spent }) {
    if (spent) {
      brush.line(
        [
          [x - 15, y + 5],
          [x - 6, y - 3],
        ],
        '#6b513d',
        4,
      );
      brush.line(
        [
          [x + 5, y - 5],
          [x + 14, y + 3],
        ],
        '#6b513d',
        4,
      );
      return;
    }
    brush.line(
      [
        [x - 16, y + 6],
        [x - 3, y - 1],
        [x + 16, y + 2],
      ],
      '#d19660',
      6,
    );
    brush.line(
      [
        [x + 3, y],
        [x + 10, y + 12],
      ],
      '#d19660',
      3.5,
    );
    brush.line(
      [
        [x - 8, y + 2],
        [x - 12, y - 8],
      ],
      '#d19660',
      3,
    );
  },
  kelp(brush, { x, y, id }) {
    for (const side of [-1, 0, 1]) {
      const frond = [0, 1, 2, 3, 4].map((joint): Point => [
        x + side * (3 + joint * 2) + Math.sin(brush.time * 2 + id + joint + side) * joint * 0.7,
        y + 7 + joint * 5,
      ]);
      brush.line(frond, '#3f9e58', 3);
    }
    brush.arc(x, y, 8, '#8be36f', 4);
  },
  lamp(brush, { x, y, restX, amplitude }) {
    const railY = y + 30;
    brush.line(
      [
        [restX - amplitude, railY],
        [restX + amplitude, railY],
      ],
      '#62759c',
      3,
    );
    brush.line(
      [
        [x, railY],
        [x, y + 10],
      ],
      '#a3b2cf',
      2,
      [2, 4],
    );
    brush.glow(x, y, 34, '#ff8ad0', '66');
    brush.shape(
      [
        [x, y + 11],
        [x + 8, y],
        [x, y - 11],
        [x - 8, y],
      ],
      '#ff9ed8',
    );
    brush.disc(x, y, 3, '#ffffff');
  },
};

export function drawAnchor(brush: Brush, anchor: Anchor): void {
  PAINTERS[anchor.kind](brush, anchor);
}

/** Marks the anchor that a hold would catch: boldly in flight, and faintly from a rope. */
export function drawTarget(brush: Brush, { x, y }: Anchor, body: Point, wouldGrab: boolean): void {
  const colour = wouldGrab ? COLOURS.lantern : `${COLOURS.lantern}77`;
  if (wouldGrab) brush.line([body, [x, y]], `${COLOURS.lantern}88`, 1.5, [2, 7]);
  for (let quarter = 0; quarter < 1; quarter += 0.25) {
    const from = quarter + brush.time * 0.2;
    brush.arc(x, y, 20, colour, wouldGrab ? 2.5 : 1.5, from, from + 0.14);
  }
}

/** Counts down the time left before a kelp loop tears. */
export function drawKelpBudget(brush: Brush, { x, y }: Anchor, fraction: number): void {
  brush.arc(x, y, 16, fraction < 0.3 ? COLOURS.alarm : '#8be36f', 3, 0.25, 0.25 + fraction);
}
