/** Which names `obscenity` objects to, less its many false alarms on the names of people and places. */
import { LRUCache } from 'lru-cache';
import { englishDataset, englishRecommendedTransformers, RegExpMatcher } from 'obscenity';
import { NAME_LIMITS } from '#contracts';
import { unaccented } from './comparison';
import { asSeen } from './disguises';
import { isSuspect } from './suspect';

/** Many names hold these, as Dickinson and Fagersta do. Each counts only as a word, with the affixes below. */
const SHORT_WORDS = new Set(
  `abo anal anus arse ass boob chink cuck cum dick dyke fag kike negro orgy piss rape semen shit
  turd wank`.split(/\s+/),
);
const PREFIX = /(^|[^a-z])(x+|big|bull|dip|dog|dumb|eat|fat|horse|jack|my|suck)?$/;
const SUFFIX =
  /^([esz]|es|ed|ers?|ing?|y|ty|g?[oi0]ts?|x+|bag|eater|face|hat|head|h[o0]les?|lord|lover|shot|sucker|wad|wipe)?($|[^a-z])/;
/** An alarm that lies wholly inside one of these is false. */
const ORDINARY =
  `angga, engga, ongga, ungga, lingga, kanal, bich, booby, cockpit, cockshu, cumin, dildor, fu, fuka, fuko, fuks, fuku, hincest,
  fager, penistone, rio negro, negros o, van dyke, dick van, wanka, coarse, slutsk, pornchai, porntip, pornthip, siriporn, supaporn`.split(
    /,\s+/,
  );

/** Digits pass for letters, but not in a number or an id. Nor do the letters of another script by themselves. */
const NO_ENGLISH =
  /(?<![\p{L}\d])(\p{L}?\d+|(?=[a-f]*\d)[\da-f]{5,}|[^\P{L}\p{sc=Latin}]+)(?![\p{L}\d])|\d{3,}/gu;
/** As in `f u n` and `f.u.n`. */
const SPELT_OUT = /(?<![\p{L}\d])[\p{L}\d]([ \p{P}]+[\p{L}\d](?![\p{L}\d])){2,}/gu;
/** Between the words of `big_Bad`, `BigBad` and `bad99`. */
const JOINT = /_|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L})(?=\d+$)/gu;

/** The ways in which a reader may take a name, in small letters. */
export function readingsOf(name: string): string[] {
  const seen = asSeen(name).replace(SPELT_OUT, (letters) => letters.replace(/[ \p{P}]/gu, ''));
  const jointed = seen.replace(JOINT, ' ');
  return jointed === seen ? [unaccented(seen)] : [unaccented(seen), unaccented(jointed)];
}

/** Gives the words of the library's list that a reading holds, each as often as it stands there. */
export function offenceFinder(): (reading: string) => string[] {
  const { blacklistedTerms, whitelistedTerms = [] } = englishDataset.build();
  const matcher = new RegExpMatcher({
    blacklistedTerms,
    whitelistedTerms: [...whitelistedTerms, ...ORDINARY],
    ...englishRecommendedTransformers,
  });
  const judge = (text: string): string[] =>
    matcher.getAllMatches(text).flatMap((match) => {
      const word = englishDataset.getPayloadWithPhraseMetadata(match).phraseMetadata!.originalWord;
      if (!SHORT_WORDS.has(word)) return word;
      // The library reads a repeated letter as one, and ends its match at the first.
      const rest = text.slice(match.endIndex).replace(/^(.)\1*/u, '');
      return PREFIX.test(text.slice(0, match.startIndex)) && SUFFIX.test(rest) ? word : [];
    });
  const verdicts = new LRUCache<string, string[]>({
    max: NAME_LIMITS.keptVerdicts,
    memoMethod: judge,
  });
  return (reading) => {
    const text = reading.replace(NO_ENGLISH, '');
    return isSuspect(text) ? verdicts.memo(text) : [];
  };
}
