// @ts-check
import { defineGame } from 'replayboard/kit';

const [WIDTH, HEIGHT, HZ] = [480, 640, 60];
const SHIP_Y = 570;
const SECONDS = 60;
const SHIELD = { lasts: 30, returnsAfter: 150 };

/** @typedef {{ x: number, y: number, dx: number, dy: number, radius: number, isStar: boolean }} Thing */

// All chance comes from `random`, and all time from the ticks, so the server gets the same run.
export const game = defineGame({
  slug: 'starter',
  name: 'Starter',
  genre: 'arcade',
  description: 'Steer with the mouse, a finger or the arrows. Click or press Space for the shield.',
  goal: 'Catch stars in a row for a minute. A rock costs a life, unless your shield smashes it.',
  hz: HZ,
  maxTicks: SECONDS * HZ,
  size: [WIDTH, HEIGHT],
  inputs: { steer: [-WIDTH / 2, WIDTH / 2], shield: 'button' },

  init: () => ({
    x: WIDTH / 2,
    things: /** @type {Thing[]} */ ([]),
    tick: 0,
    shieldAt: -Infinity,
    hitAt: -Infinity,
    lives: 3,
    streak: 0,
    stars: 0,
    score: 0,
  }),

  step(state, { steer, shield }, { random, tick }) {
    state.tick = tick;
    state.x += Math.max(-10, Math.min(10, WIDTH / 2 + steer - state.x));
    if (shield && tick - state.shieldAt >= SHIELD.returnsAfter) state.shieldAt = tick;

    const late = tick / (SECONDS * HZ);
    if (tick % Math.round(24 - 16 * late) === 0) {
      const isStar = random.draw() < 0.45 - 0.2 * late;
      const [x, dy] = [20 + random.pick(WIDTH - 40), 3 + 4 * late + 2 * random.draw()];
      const dx = (state.x - x) * 0.005 * random.draw();
      state.things.push({ x, y: -30, dx, dy, radius: isStar ? 14 : 16 + random.pick(14), isStar });
    }

    const isShielded = tick - state.shieldAt < SHIELD.lasts;
    state.things = state.things.filter((thing) => {
      thing.x += thing.dx;
      thing.y += thing.dy;
      const reach = thing.radius + (isShielded ? 60 : thing.isStar ? 24 : 10);
      if (Math.hypot(thing.x - state.x, thing.y - SHIP_Y) > reach) return thing.y < HEIGHT + 30;
      if (thing.isStar) {
        state.stars++;
        state.score += 10 * Math.min(++state.streak, 10);
      } else if (isShielded) state.score += 50;
      else if (tick - state.hitAt > HZ) {
        Object.assign(state, { lives: state.lives - 1, streak: 0, hitAt: tick });
      }
      return false;
    });
  },

  score: (state) => state.score,
  over: (state) => state.lives === 0,
  row: { stars: (state) => state.stars },

  draw(state, context, { ghost }) {
    const { x, tick } = state;
    /** @type {(colour: string, x: number, y: number, radii: number[], turn?: number) => void} */
    const shape = (colour, x, y, radii, turn = 0) => {
      context.fillStyle = colour;
      context.beginPath();
      radii.forEach((radius, corner) => {
        const angle = turn + (2 * Math.PI * corner) / radii.length;
        context.lineTo(x + radius * Math.sin(angle), y - radius * Math.cos(angle));
      });
      context.fill();
    };

    if (!ghost) {
      context.fillStyle = tick - state.hitAt < 8 ? '#501826' : '#10142b';
      context.fillRect(0, 0, WIDTH, HEIGHT);
      context.fillStyle = '#39406b';
      for (let n = 1; n < 40; n++)
        context.fillRect((n * 137) % WIDTH, (n * n * 31 + tick * (1 + (n % 3))) % HEIGHT, 2, 2);
      for (const { x, y, radius, isStar } of state.things) {
        const outline = isStar ? Array(5).fill([1, 0.5]).flat() : [1, 0.9, 0.8, 1, 0.9, 0.8, 1];
        const radii = outline.map((share) => share * radius);
        shape(isStar ? '#ffd84a' : '#9a8f9f', x, y, radii, y / 80);
      }
      context.fillStyle = '#fff';
      context.font = 'bold 24px system-ui';
      context.fillText(`${state.score}  ×${Math.min(state.streak + 1, 10)}`, 16, 36);
      context.textAlign = 'right';
      const secondsLeft = Math.ceil(SECONDS - (tick + 1) / HZ);
      context.fillText(`${'♥'.repeat(state.lives)}  ${secondsLeft} s`, WIDTH - 16, 36);
    }
    const sinceShield = tick - state.shieldAt;
    if (sinceShield < SHIELD.lasts) shape('#5ee1ff55', x, SHIP_Y, Array(32).fill(60));
    const colour = sinceShield >= SHIELD.returnsAfter ? '#5ee1ff' : '#f2f2f2';
    shape(colour, x, SHIP_Y, [24, 9, 20, 6, 20, 9]);
  },
});
