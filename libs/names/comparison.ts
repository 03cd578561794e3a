/** Keys that compare names more finely than `playerKey`, which released runs have fixed for good. */
import unhomoglyph from 'unhomoglyph';
import confusables from 'unhomoglyph/data.json';
import { asSeen } from './disguises';
import { nfkcCasefold, playerKey } from './player-key';

/** The flags of England, Scotland and Wales: a black flag, then invisible tags that say which. */
const SUBDIVISION_FLAG = new RegExp('(\\p{RGI_Emoji_Tag_Sequence})', 'v');
/** Turkish pairs I with ı and İ with i, so in a name of unknown language all four are one letter. */
const TURKISH_I = /ı|(?<=[iI])\u0307/g;
const ASCII = /^[ -~]*$/;

/** For the moderators' search: a name matches if its key holds the key of what was typed. */
export function searchKey(name: string): string {
  if (ASCII.test(name)) return playerKey(name);
  const parts = name.split(SUBDIVISION_FLAG);
  const folded = parts.map((part, index) => (index % 2 ? part : withPlainI(nfkcCasefold(part))));
  return folded.join('').split(' ').filter(Boolean).join(' ').normalize('NFC');
}

/**
 * Two names that players chose may not share this key. Names that look alike share it, and so do names that
 * differ in case. Since I is the capital of i and looks like l, those three count as one letter.
 * The few letters whose cases pass for different things, as Greek Ν and ν do, go by their looks.
 */
export function guestNameKey(name: string): string {
  caseTwins ??= findCaseTwins();
  return Array.from(
    caselessSkeleton(asSeen(name)),
    (letter) => caseTwins?.get(letter) ?? letter,
  ).join('');
}

function withPlainI(text: string): string {
  return text.normalize('NFD').replace(TURKISH_I, (found) => (found === 'ı' ? 'i' : ''));
}

/** The skeleton of Unicode's report 39, in which all look-alikes are spelled the same. */
function skeleton(text: string): string {
  return unhomoglyph(text.normalize('NFD')).normalize('NFD');
}

/** Looks come first, because folding would turn a Cyrillic М, which passes for M, into м. */
function caselessSkeleton(text: string): string {
  return skeleton(searchKey(skeleton(withPlainI(text)))).replaceAll('i', 'l');
}

let caseTwins: Map<string, string> | undefined;

/** Joins again the two cases of a letter, such as М and м, of which only one passes for Latin. */
function findCaseTwins(): Map<string, string> {
  const twins = new Map<string, string>();
  const letters = Object.keys(confusables).filter((key) => /^[\p{Lu}\p{Ll}]$/u.test(key));
  for (const letter of letters) {
    const [lower, upper] = [letter.toLowerCase(), letter.toUpperCase()].map(caselessSkeleton);
    const [from, to] = ASCII.test(lower) ? [upper, lower] : [lower, upper];
    if (from !== to && !ASCII.test(from) && !twins.has(from) && !twins.has(to)) twins.set(from, to);
  }
  return twins;
}

const ACCENTS = /[\u0300-\u036f]|\p{Default_Ignorable_Code_Point}/gu;
/** Letters that Unicode does not take apart, and how people type them. */
// prettier-ignore
const TYPED_AS: Record<string, string> = {
  ø: 'o', ł: 'l', đ: 'd', ð: 'd', ħ: 'h', æ: 'ae', œ: 'oe', þ: 'th', ß: 'ss', ς: 'σ', '’': "'",
};
const HARD_TO_TYPE = new RegExp(`[${Object.keys(TYPED_AS).join('')}]`, 'g');

/** For the public search, which is blind to case and accents. It is quick enough for a million names. */
export function unaccented(name: string): string {
  if (ASCII.test(name)) return name.toLowerCase();
  // By way of capitals, ı becomes i.
  const small = name.normalize('NFKD').replace(ACCENTS, '').toUpperCase().toLowerCase();
  return small.replace(HARD_TO_TYPE, (letter) => TYPED_AS[letter]).normalize('NFC');
}
