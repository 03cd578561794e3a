// @ts-check
// A racing game whose tracks are published while the server runs, and whose cars the studio vouches for.
import { defineGame } from 'replayboard/kit';

const [WIDTH, HEIGHT, HZ] = [640, 240, 50];
const IDLE_SPEED = 8;

/** @typedef {{ length: number, limit: number }[]} Track Each stretch in metres, with its safe speed. */
/** @typedef {{ power: number, grip: number }} Car */

/** @type {Track} */
const OVAL = [
  { length: 200, limit: 60 },
  { length: 60, limit: 22 },
  { length: 200, limit: 60 },
];
/** For a ticket that the player opened. `paramsRequired: true` would refuse those. */
const HIRED_CAR = { power: 10, grip: 1 };

export const game = defineGame({
  slug: 'racing',
  name: 'Racing',
  genre: 'racing',
  description: 'Hold Space, a mouse button or a finger to speed up, and let go to brake.',
  goal: 'Drive one lap. A bend that you take too fast spins you round.',
  modes: ['oval'],
  lowerIsBetter: true,
  scoreFormat: 'time',
  periods: { timeZone: 'Europe/London', resetHour: 5 },
  hz: HZ,
  maxTicks: 300 * HZ,
  size: [WIDTH, HEIGHT],
  inputs: { throttle: 'button' },

  init: ({ modeData, params }) => ({
    track: /** @type {Track} */ (modeData ?? OVAL),
    car: /** @type {Car} */ (params ?? HIRED_CAR),
    stretch: 0,
    along: 0,
    speed: 0,
    spins: 0,
    ms: 0,
  }),

  step(state, { throttle }) {
    const { length, limit } = state.track[state.stretch];
    const { power, grip } = state.car;
    state.ms += 1000 / HZ;
    state.speed = Math.max(IDLE_SPEED, state.speed + (throttle ? power : -20) / HZ);
    if (state.speed > limit * grip) Object.assign(state, { speed: 0, spins: state.spins + 1 });
    state.along += state.speed / HZ;
    if (state.along >= length) Object.assign(state, { stretch: state.stretch + 1, along: 0 });
  },

  score: (state) => state.ms,
  over: (state) => state.stretch === state.track.length,
  row: { spins: (state) => state.spins },

  draw({ track, car, stretch, along, speed, ms }, context, { ghost }) {
    const pixelsPerMetre = 4;
    if (!ghost) {
      context.fillStyle = '#16321f';
      context.fillRect(0, 0, WIDTH, HEIGHT);
      context.font = 'bold 20px system-ui';
      let x = 80 - along * pixelsPerMetre;
      for (const { length, limit } of track.slice(stretch)) {
        context.fillStyle = speed > limit * car.grip ? '#8c2f39' : '#3a3f4b';
        context.fillRect(x, 110, length * pixelsPerMetre - 3, 70);
        context.fillStyle = '#fff';
        context.fillText(`limit ${Math.floor(limit * car.grip)}`, Math.max(x, 0) + 8, 204);
        x += length * pixelsPerMetre;
      }
      context.fillText(`${Math.floor(speed)} m/s    ${(ms / 1000).toFixed(2)} s`, 16, 36);
    }
    context.fillStyle = '#ffd84a';
    context.fillRect(44, 135, 36, 20);
  },
});
