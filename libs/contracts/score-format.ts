import type { ScoreFormat } from '#games';

const GROUPED = new Intl.NumberFormat('en');

const padded = (value: bigint, digits: number): string => String(value).padStart(digits, '0');

/**
 * By its game's `scoreFormat`: `1:23.456`, `-12.50 m`, or with none `83,456`. It also takes a sum's
 * `exactScore`.
 */
export function formatScore(score: number | string, format?: ScoreFormat | null): string {
  const whole = BigInt(typeof score === 'number' ? Math.round(score) : score);
  const size = whole < 0 ? -whole : whole;
  const digits = format === 'time' ? asTime(size) : asDecimal(size, format ?? { decimals: 0 });
  return whole < 0 ? `-${digits}` : digits;
}

function asTime(ms: bigint): string {
  const [seconds, minutes] = [ms / 1000n, ms / 60_000n];
  const head = minutes < 60 ? minutes : `${minutes / 60n}:${padded(minutes % 60n, 2)}`;
  return `${head}:${padded(seconds % 60n, 2)}.${padded(ms % 1000n, 3)}`;
}

function asDecimal(size: bigint, { decimals, unit }: Exclude<ScoreFormat, 'time'>): string {
  const one = 10n ** BigInt(decimals);
  const fraction = decimals ? `.${padded(size % one, decimals)}` : '';
  return `${GROUPED.format(size / one)}${fraction}${unit ? ` ${unit}` : ''}`;
}
