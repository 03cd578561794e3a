import { LIMITS } from '#contracts';

export const ANONYMOUS = 'anon';

/** More UTF-16 units than any name keeps, so the rest of a huge one is never looked at. */
const ENOUGH_UNITS = LIMITS.nameBytes + 2;
const WORD = new RegExp(`[^\\p{White_Space}\\p{Cc}]{1,${ENOUGH_UNITS}}`, 'gu');
const TIDY_ALREADY = new RegExp(`^(?=.{1,${LIMITS.nameGraphemes}}$)[!-~]+( [!-~]+)*$`);
const ASCII = /^[ -~]*$/;
/** U+2800 is the blank Braille pattern, which Unicode counts as a symbol. */
const VISIBLE = /[^\p{White_Space}\p{Cf}\p{Default_Ignorable_Code_Point}\u2800]/u;

let graphemes: Intl.Segmenter | undefined;

/** A name as boards show it. */
export function tidyName(raw: string): string {
  return visibleName(raw) ?? ANONYMOUS;
}

/** The tidied name, unless nothing of it can be seen. */
export function visibleName(raw: string): string | undefined {
  if (TIDY_ALREADY.test(raw)) return raw;
  let words = '';
  for (const [word] of raw.matchAll(WORD)) {
    words += words ? ` ${word}` : word;
    if (words.length >= ENOUGH_UNITS) break;
  }
  const name = cut(words.toWellFormed()).replace(/ $/, '');
  return VISIBLE.test(name) ? name : undefined;
}

function cut(text: string): string {
  if (ASCII.test(text)) return text.slice(0, LIMITS.nameGraphemes);
  graphemes ??= new Intl.Segmenter('en');
  const kept: string[] = [];
  for (const { segment } of graphemes.segment(text)) {
    if (kept.push(segment) === LIMITS.nameGraphemes) break;
  }
  // A letter under hundreds of marks is one grapheme that is too long by itself.
  return whatFits(kept) || whatFits(kept[0]);
}

function whatFits(pieces: Iterable<string>): string {
  let text = '';
  for (const piece of pieces) {
    if (Buffer.byteLength(text + piece) > LIMITS.nameBytes) break;
    text += piece;
  }
  return text;
}
