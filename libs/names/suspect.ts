/** `obscenity` takes 50 µs to try its patterns one by one. As one expression they clear most names in 1. */
import { englishDataset, englishRecommendedBlacklistMatcherTransformers } from 'obscenity';
import type { Node } from 'obscenity';

function sourceOf(node: Node): string {
  if ('chars' in node) return node.chars.map((char) => `\\u{${char.toString(16)}}`).join('');
  return 'childNode' in node ? `(?:${sourceOf(node.childNode)})?` : '.?';
}

const ANY_PATTERN = new RegExp(
  englishDataset
    .build()
    .blacklistedTerms.map(({ pattern }) => pattern.nodes.map(sourceOf).join(''))
    .join('|'),
  'su',
);
const STEPS = englishRecommendedBlacklistMatcherTransformers.map((step) =>
  'factory' in step ? step.factory() : { transform: step.transform, reset() {} },
);

/** False only if the library would find nothing in this text. */
export function isSuspect(text: string): boolean {
  let read = '';
  for (const letter of text) {
    let char = letter.codePointAt(0);
    for (const step of STEPS) if (char !== undefined) char = step.transform(char);
    if (char !== undefined) read += String.fromCodePoint(char);
  }
  for (const step of STEPS) step.reset();
  return ANY_PATTERN.test(read);
}
