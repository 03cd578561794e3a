export { everyFrame } from '../../../../libs/kit/browser/ticker';

const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');

export function prefersStillness(): boolean {
  return reducedMotion.matches;
}
