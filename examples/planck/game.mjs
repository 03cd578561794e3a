// The kit comes first, because planck keeps `Math.sin` in a constant as it loads.
import { defineGame } from 'replayboard/kit';
import planck from 'planck';

const { Box, Chain, Circle, WheelJoint, World } = planck;
const FINISH_M = 120;

export const game = defineGame({
  slug: 'hills',
  name: 'Hills',
  description: 'Drive as far as you can over the hills. On planck.',
  hz: 60,
  maxTicks: 900,
  inputs: { left: 'button', right: 'button' },
  modes: ['valley', 'anywhere'],
  // Everybody drives the same valley, so a ghost can be raced there.
  seeds: { valley: 2027 },

  init({ random }) {
    const world = new World({ x: 0, y: -10 });
    const phase = 6 * random.draw();
    const ground = Array.from({ length: 80 }, (_, n) => ({
      x: 2 * n - 20,
      y: Math.min(Math.max(n - 12, 0) / 12, 1.4) * (Math.sin(phase + n / 2) + random.draw() / 3),
    }));
    world.createBody().createFixture(new Chain(ground), { friction: 0.9 });
    const car = world.createDynamicBody({ x: 0, y: 1 });
    car.createFixture(new Box(1.3, 0.25), { density: 1 });
    const motors = [-1, 1].map((x) => {
      const wheel = world.createDynamicBody({ x, y: 0.5 });
      wheel.createFixture(new Circle(0.45), { density: 1, friction: 0.9 });
      const spring = { enableMotor: true, maxMotorTorque: 9, frequencyHz: 4, dampingRatio: 0.7 };
      return world.createJoint(
        new WheelJoint(spring, car, wheel, wheel.getPosition(), { x: 0, y: 1 }),
      );
    });
    return { world, ground, car, motors };
  },

  step({ world, motors }, { left, right }) {
    for (const motor of motors) motor.setMotorSpeed(right ? -30 : left ? 10 : 0);
    world.step(1 / 60);
  },

  // In millimetres.
  score: ({ car }) => Math.max(0, Math.round(1000 * car.getPosition().x)),
  over: ({ car }) => car.getPosition().x >= FINISH_M,

  draw({ ground, car, motors }, context, { ghost }) {
    // A ghost is drawn by itself, so the camera stands still and shows the whole track.
    context.translate(60, 300);
    context.scale(4.6, -4.6);
    if (!ghost) {
      context.fillStyle = '#16283c';
      context.fillRect(-20, -60, 160, 160);
      context.fillStyle = '#4f8a4a';
      context.beginPath();
      for (const { x, y } of [...ground, { x: 140, y: -60 }, { x: -20, y: -60 }])
        context.lineTo(x, y);
      context.fill();
    }
    context.fillStyle = '#ffd84a';
    for (const body of [car, ...motors.map((motor) => motor.getBodyB())]) {
      const { x, y } = body.getPosition();
      context.beginPath();
      context.ellipse(x, y, body === car ? 1.5 : 0.5, 0.5, body.getAngle(), 0, 2 * Math.PI);
      context.fill();
    }
  },
});
