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

const piecesOf = (text: string): string[] => text.match(/[^ \p{P}]+/gu) ?? [];

/** Finds each of the words wherever it stands, whatever spaces or punctuation lie between its pieces. */
function finderOf(words: readonly string[]): (text: string) => RegExpExecArray[] {
  const sought = words.map(piecesOf).map((pieces) => ({
    letters: pieces.join(''),
    pattern: pieces.map((piece) => piece.replace(/[$+^|]/g, '\\$&')).join('[ \\p{P}]*'),
  }));
  return (text) => {
    const all = piecesOf(text).join('');
    return sought
      .filter(({ letters }) => letters && all.includes(letters))
      .flatMap(({ pattern }) => [...text.matchAll(new RegExp(pattern, 'gu'))]);
  };
}

/** Gives the refused words that a reading holds, however they are spelt. */
export function refusalFinder(refused: readonly string[]): (reading: string) => string[] {
  const find = finderOf([...new Set(refused.map(plain))]);
  return (reading) => find(plain(reading)).map(([word]) => word.replaceAll(' ', ''));
}

/** The allowed words in a name, as it spells them, and the name with blanks in their place. */
export type Split = (name: string) => { parts: string[]; rest: string };

/** No look-alike of an allowed word is one. */
export function splitterBy(allowed: readonly string[]): Split {
  const find = finderOf(allowed);
  return (name) => {
    const letters = asSeen(name).match(/\P{M}\p{M}*/gu) ?? [];
    const small = letters.map(unaccented);
    const letterAt = small.flatMap(({ length }, index) => Array<number>(length).fill(index));
    const rest = [...letters];
    const parts = find(small.join('')).map(({ 0: word, index }) => {
      const [start, end] = [letterAt[index], letterAt[index + word.length - 1] + 1];
      rest.fill(' ', start, end);
      return letters.slice(start, end).join('');
    });
    return { parts, rest: rest.join('') };
  };
}
