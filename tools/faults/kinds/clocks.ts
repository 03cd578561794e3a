import { SERVICES } from '#contracts';
import type { FakeClock } from '../lab/fake-clock';
import { victims, type Fault, type Scene } from './fault';

/** Past what live runs allow, past a ticket's life, and into another day. */
const JUMPS_S = [10, 2 * 3600, 25 * 3600];

/** Forwards or back, and then right again, which is a jump the other way. */
async function jump({ random }: Scene, clocks: FakeClock[]): Promise<void> {
  const seconds = JUMPS_S[random.pick(JUMPS_S.length)] * (random.pick(2) === 0 ? 1 : -1);
  for (const offset of [seconds, 0]) {
    await Promise.all(clocks.map((clock) => clock.setOffset(offset)));
  }
}

/** NATS is left out: libfaketime cannot reach a Go program. */
export const CLOCK_FAULTS: readonly Fault[] = [
  ...SERVICES.map((service): Fault => ({
    name: `clock-${service}`,
    parts: [service, 'clock'],
    needs: ['clocks'],
    everyRounds: 2,
    inflict(scene) {
      const clocks = victims(scene, service).map((each) => scene.lab!.wiring.get(each)!.clock!);
      return jump(scene, clocks);
    },
  })),
  {
    name: 'clock-postgres',
    parts: ['postgres', 'clock'],
    needs: ['clocks', 'cluster'],
    everyRounds: 2,
    inflict: (scene) => jump(scene, [scene.lab!.postgresClock!]),
  },
];
