// The kit comes first, so that a library which keeps `Math.sin` as it loads keeps the portable one.
import { defineGame } from 'replayboard/kit';
import Matter from 'matter-js';

const { Bodies, Body, Composite, Engine } = Matter;

export const game = defineGame({
  slug: 'topple',
  name: 'Topple',
  description: 'Knock the blocks off their shelf with a cannon. On matter-js.',
  hz: 60,
  maxTicks: 900,
  inputs: { aim: [5, 80], fire: 'button' },

  init({ random }) {
    const engine = Engine.create();
    const blocks = Array.from({ length: 10 }, (_, n) =>
      Bodies.polygon(440 + 45 * (n % 3), 300 - 42 * Math.floor(n / 3), 4 + random.pick(3), 20),
    );
    Composite.add(engine.world, [
      Bodies.rectangle(485, 340, 220, 20, { isStatic: true }),
      ...blocks,
    ]);
    return { engine, blocks, balls: 8 };
  },

  step(state, { aim, fire }, { previous }) {
    if (fire && !previous.fire && state.balls > 0) {
      const [ball, angle] = [Bodies.circle(40, 420, 12, { density: 0.004 }), (aim * Math.PI) / 180];
      Body.setVelocity(ball, { x: 17 * Math.cos(angle), y: -17 * Math.sin(angle) });
      Composite.add(state.engine.world, ball);
      state.balls--;
    }
    Engine.update(state.engine, 1000 / 60);
  },

  // How far the blocks have been thrown.
  score: ({ blocks }) =>
    Math.round(blocks.reduce((sum, { position }) => sum + Math.abs(position.x - 485), 0)),

  draw({ engine, balls }, context, { input }) {
    context.fillStyle = '#182030';
    context.fillRect(0, 0, 640, 480);
    context.fillStyle = '#e8b868';
    for (const { vertices } of Composite.allBodies(engine.world)) {
      context.beginPath();
      for (const { x, y } of vertices) context.lineTo(x, y);
      context.fill();
    }
    context.fillText('● '.repeat(balls), 16, 24);
    context.translate(40, 420);
    context.rotate((-input.aim * Math.PI) / 180);
    context.fillRect(0, -5, 44, 10);
  },
});
