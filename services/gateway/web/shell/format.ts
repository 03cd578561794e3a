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

/** How far a run of either game got, in a few words. */
export function formatProgress(run: {
  bestTile?: number;
  level?: number;
  height?: number;
  stage?: number;
}): string {
  return run.height === undefined
    ? `level ${run.level} · tile ${run.bestTile}`
    : `stage ${run.stage} · ${formatMetres(run.height)}`;
}
