/** Measures a workload by itself, on today's code against the release, or against another. */
import {
  describeLatency,
  median,
  medianBy,
  report,
  whole,
  type Bench,
  type Scenario,
  type Workload,
} from './bench';
import { drive, type Measured } from './load';
import { cpuOfServers, describeCpu, meterCpu, type Cpu } from './usage';
import { copiedFinishes, finishes, signedInFinishes } from './workloads';

interface Sample extends Measured {
  /** For each request. */
  cpu: Cpu;
}

/** One of the two things that a comparison measures. */
interface Side {
  label: string;
  bench: Bench;
  workload: Workload;
}

/** Of the time of a measurement. */
const WARM_UP_SHARE = 0.3;
/** A machine's speed wanders, so the sides take turns, and the middle round's ratio counts. */
const ROUNDS = 5;

/** With a release to compare with, today's figures are given as multiples of its. */
export function measuring(...workloads: Workload[]): Scenario {
  return async (bench) => {
    for (const workload of workloads) {
      if (!bench.release) await measureAlone(bench, workload);
      else
        await compare(
          workload.name,
          { label: 'today', bench, workload },
          { label: 'the release', bench: { ...bench, rig: bench.release }, workload },
        );
    }
  };
}

/** For a route that the release lacks. */
export function measuringToday(workload: Workload): Scenario {
  return (bench) => measureAlone(bench, workload);
}

export const signedIn: Scenario = (bench) =>
  compare(
    signedInFinishes.name,
    { label: 'signed in', bench, workload: signedInFinishes },
    { label: 'anonymous', bench, workload: finishes },
  );

export const copies: Scenario = (bench) =>
  compare(
    copiedFinishes.name,
    { label: 'copies', bench, workload: copiedFinishes },
    { label: 'distinct logs', bench, workload: finishes },
  );

async function measureAlone(bench: Bench, workload: Workload): Promise<void> {
  const { seconds, yardstick } = bench;
  await sample(bench, workload, WARM_UP_SHARE * seconds);
  const measured = await sample(bench, workload, seconds);
  if (workload.judgedByLatency) return report(workload.name, describeLatency(measured));
  const relative = yardstick ? ` = ${(measured.perSecond / yardstick).toFixed(2)} × yardstick` : '';
  report(workload.name, `${whole(measured.perSecond)}/s${relative}; ${describeLatency(measured)}`);
  report('  CPU µs each', describeCpu(measured.cpu));
}

export async function compare(name: string, subject: Side, baseline: Side): Promise<void> {
  const sides = [subject, baseline].map((side) => ({ ...side, samples: [] as Sample[] }));
  const { seconds } = subject.bench;
  for (const { bench, workload } of sides) await sample(bench, workload, WARM_UP_SHARE * seconds);
  for (let round = 0; round < ROUNDS; round++) {
    for (const { bench, workload, samples } of round % 2 ? sides : sides.toReversed()) {
      samples.push(await sample(bench, workload, seconds / ROUNDS));
    }
  }

  const multiple = (figureOf: (sample: Sample) => number, unit: string): string => {
    const [ours, theirs] = sides.map(({ samples }) => samples.map(figureOf));
    const ratios = ours.map((figure, round) => figure / theirs[round]);
    const range = `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`;
    return `${median(ratios).toFixed(2)} × the ${unit} (rounds: ${range})`;
  };
  const { judgedByLatency } = subject.workload;
  const multiples = judgedByLatency
    ? [multiple(({ medianMs }) => medianMs, 'time')]
    : [
        multiple(({ perSecond }) => perSecond, 'rate'),
        multiple(({ cpu }) => cpuOfServers(cpu), 'CPU'),
      ];
  report(name, `${subject.label} over ${baseline.label}: ${multiples.join('; ')}`);

  for (const { label, samples } of sides) {
    const middle = medianBy(samples, (each) => (judgedByLatency ? each.medianMs : each.perSecond));
    const rate = judgedByLatency ? '' : `${whole(middle.perSecond)}/s; `;
    report(`    ${label}`, rate + describeLatency(middle));
    if (!judgedByLatency) report('      CPU µs each', describeCpu(middle.cpu));
  }
}

async function sample(bench: Bench, workload: Workload, seconds: number): Promise<Sample> {
  const load = await workload.prepare(bench, seconds);
  const cpuForEach = meterCpu(bench.rig);
  const measured = await drive(bench.rig.url, load);
  const cpu = cpuForEach(measured.count);
  await load.checkAfterwards?.();
  return { ...measured, cpu };
}
