/** Finds in a name the words that admins have listed. */
import { guestNameKey, unaccented } from './comparison';
import { asSeen } from './disguises';

const STANDS_FOR: Record<string, string> = { 3: 'e', 4: 'a', '@': 'a', 5: 's', $: 's', 7: 't' };

/** One spelling for all that look alike. */
const plain = (text: string): string =>
  guestNameKey(text.replace(/[34@5$7]/g, (sign) => STANDS_FOR[sign])).replace(/[ \p{P}]+/gu, ' ');

/** As the lists keep it. It is empty if there is nothing to look for. */
export const listedWord = (word: string): string =>
  /[\p{L}\p{N}\p{S}]/u.test(unaccented(word)) ? unaccented(word).trim().replace(/\s+/g, ' ') : '';

/** A pattern for the longest of the words at a place. A word's spaces may be left out. */
function anyOf(words: string[]): string {
  const patterns = words
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll(' ', '[ _]?'));
  return patterns.join('|') || '(?!)';
}

/** Gives the refused words that a reading holds, however they are spelt or overlap. */
export function refusalFinder(refused: readonly string[]): (reading: string) => string[] {
  const anyWord = new RegExp(`(?=(${anyOf(refused.map((word) => plain(word).trim()))}))`, 'g');
  return (reading) =>
    Array.from(plain(reading).matchAll(anyWord), ([, word]) => word.replaceAll(' ', ''));
}

/** Gives the parts of a name that are allowed words, as the name spells them. No look-alike is one. */
export function allowedPartFinder(allowed: readonly string[]): (name: string) => string[] {
  const anyWord = new RegExp(anyOf([...allowed]), 'g');
  return (name) => {
    const letters = asSeen(name).match(/\P{M}\p{M}*/gu) ?? [];
    const small = letters.map(unaccented);
    const letterAt = small.flatMap(({ length }, index) => Array<number>(length).fill(index));
    return Array.from(small.join('').matchAll(anyWord), ({ 0: word, index }) =>
      letters.slice(letterAt[index], letterAt[index + word.length - 1] + 1).join(''),
    );
  };
}
