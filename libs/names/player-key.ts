import { caseFold } from 'unicode-case-folding';

const ASCII = /^[ -~]*$/;
const IGNORABLE = /\p{Default_Ignorable_Code_Point}/gu;

/**
 * One key for all spellings of a tidied name: Unicode's toNFKC_Casefold. Spaces that the folding
 * lays bare are tidied again, or a zero-width character beside one would make a new player.
 */
export function playerKey(name: string): string {
  if (ASCII.test(name)) return name.toLowerCase();
  return nfkcCasefold(name).split(' ').filter(Boolean).join(' ');
}

/** Rule R5 of the Unicode Standard's section 3.13: map each character, then compose. */
export function nfkcCasefold(text: string): string {
  return Array.from(text, foldUntilStable).join('').normalize('NFC');
}

function foldUntilStable(text: string): string {
  const folded = caseFold(text.normalize('NFKC')).replace(IGNORABLE, '').normalize('NFKC');
  return folded === text ? text : foldUntilStable(folded);
}
