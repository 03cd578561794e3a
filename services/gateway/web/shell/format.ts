const NUMBERS = new Intl.NumberFormat('en');

export function formatNumber(value: number): string {
  return NUMBERS.format(value);
}

/** `4:07`, or `1:04:07`. */
export function formatTime(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  const twoDigits = (value: number): string => String(value % 60).padStart(2, '0');
  const head = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${twoDigits(minutes)}`;
  return `${head}:${twoDigits(seconds)}`;
}

/** Tidehook has ten units to the metre. */
export function formatMetres(units: number): string {
  return `${formatNumber(Math.max(0, Math.floor(units / 10)))} m`;
}

/** How far a run of Surge or Tidehook got, in a few words. Empty for any other game. */
export function formatProgress(run: {
  bestTile?: number;
  level?: number;
  height?: number;
  stage?: number;
}): string {
  const { level, bestTile, stage, height } = run;
  if (level !== undefined && bestTile !== undefined) return `level ${level} · tile ${bestTile}`;
  if (stage !== undefined && height !== undefined)
    return `stage ${stage} · ${formatMetres(height)}`;
  return '';
}

/** `1 run`, or `1,200 runs`. */
export function formatCount(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** In the visitor's language and time zone. */
export function formatMoment(time: string): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}
