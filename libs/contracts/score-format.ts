import type { ScoreFormat } from '#games';

const GROUPED = new Intl.NumberFormat('en');

const padded = (value: number, digits: number): string => String(value).padStart(digits, '0');

/** By its game's `scoreFormat`: `1:23.456`, `-12.50 m`, or with none `83,456`. */
export function formatScore(score: number, format?: ScoreFormat | null): string {
  const size = Math.abs(score);
  const digits = format === 'time' ? asTime(size) : asDecimal(size, format ?? { decimals: 0 });
  return score < 0 ? `-${digits}` : digits;
}

function asTime(ms: number): string {
  const seconds = (ms - (ms % 1000)) / 1000;
  const minutes = Math.floor(seconds / 60);
  const head = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${padded(minutes % 60, 2)}`;
  return `${head}:${padded(seconds % 60, 2)}.${padded(ms % 1000, 3)}`;
}

/** It cuts the digits, since dividing would round the last of a large score. */
function asDecimal(size: number, { decimals, unit }: Exclude<ScoreFormat, 'time'>): string {
  const digits = padded(size, decimals + 1);
  const point = digits.length - decimals;
  const whole = GROUPED.format(Number(digits.slice(0, point)));
  return `${whole}${decimals ? `.${digits.slice(point)}` : ''}${unit ? ` ${unit}` : ''}`;
}
