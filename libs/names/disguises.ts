/** Characters that make a name pass for another, and that Unicode's folding and confusables leave. */
import { visibleName } from './tidy';

/** Symbols and marks that are drawn as empty space. */
const BLANKS = /[\u2800\ufffc\u{1d159}]|\u{16fe4}/gu;
/** Controls of direction, of annotations and of hieroglyphs' layout. */
const CONTROLS = /[\p{Bidi_Control}\ufff9-\ufffb\u{13430}-\u{1343f}]/gu;
/** From a right-to-left override to where it ends. */
const OVERRIDDEN = /\u202e([^\u202c]*)/g;

const PLAIN_WORDS = /^[!-~]+( [!-~]+)*$/;

const plain = (name: string): string => name.replace(BLANKS, ' ').replace(CONTROLS, '');

/** A name that an account may hold, unless nothing of it can be seen. */
export function undisguised(name: string): string | undefined {
  return visibleName(plain(name));
}

/** The letters in the order in which a reader meets them. */
export function asSeen(name: string): string {
  if (PLAIN_WORDS.test(name)) return name;
  const reversed = (_: string, text: string): string =>
    (text.match(/\P{M}\p{M}*/gu) ?? []).reverse().join('');
  return plain(name.replace(OVERRIDDEN, reversed)).replace(/ +/g, ' ').trim();
}
