import { hash } from 'node:crypto';
import type { WordLists } from '#contracts';
import { guestNameKey, unaccented } from './comparison';
import { offenceFinder, readingsOf } from './offensive';
import { playerKey } from './player-key';

/** What admins have said about names. */
export interface NameRules extends WordLists {
  /** Each is allowed for one player alone. */
  names: { player: string; name: string }[];
}

const STANDS_FOR: Record<string, string> = { 3: 'e', 4: 'a', '@': 'a', 5: 's', $: 's', 7: 't' };

/** One spelling for all that look alike. */
const plain = (text: string): string =>
  guestNameKey(text.replace(/[34@5$7]/g, (sign) => STANDS_FOR[sign])).replace(/[ \p{P}]+/gu, ' ');

/** As the lists keep it. It is empty if there is nothing to look for. */
export const listedWord = (word: string): string =>
  /[\p{L}\p{N}\p{S}]/u.test(unaccented(word)) ? unaccented(word).trim().replace(/\s+/g, ' ') : '';

/** The same for all of a player's runs, so that readers can tell players apart. */
export const neutralNameOf = (player: string): string =>
  `Player ${hash('sha256', player, 'hex').slice(0, 8)}`;

/** Decides which names the public may see. It never changes: new rules make a new one. */
export class NameFilter {
  private readonly allowedNames: Set<string>;
  private readonly tests: ((reading: string) => boolean)[];

  /** Without rules it is off. */
  constructor(readonly rules?: NameRules) {
    this.allowedNames = new Set(rules?.names.map(({ player, name }) => keyOf(player, name)));
    this.tests = rules ? [offenceFinder(rules.allowed)] : [];
    if (rules?.refused.length) this.tests.push(refusalFinder(rules));
  }

  refuses(name: string): boolean {
    if (!this.rules) return false;
    return readingsOf(name).some((reading) => this.tests.some((test) => test(reading)));
  }

  /** `player` is the key of the player who has the name. */
  hides(player: string, name: string): boolean {
    return this.refuses(name) && !this.allowedNames.has(keyOf(player, name));
  }

  shown(player: string, name: string): string {
    return this.hides(player, name) ? neutralNameOf(player) : name;
  }
}

const keyOf = (player: string, name: string): string => `${player}\n${playerKey(name)}`;

/** The longest listed word at each place counts, so an allowed one covers a refused one inside it. */
function refusalFinder({ allowed, refused }: WordLists): (reading: string) => boolean {
  const letters = (word: string): string => plain(word).replaceAll(' ', '');
  const isRefused = new Set(refused.map(letters));
  const patterns = [...allowed, ...refused]
    .sort((a, b) => letters(b).length - letters(a).length)
    .filter(letters)
    .map((word) =>
      plain(word)
        .trim()
        .replace(/[$+^|]/g, '\\$&')
        .replaceAll(' ', ' ?'),
    );
  const anyWord = new RegExp(patterns.join('|') || '$^', 'g');
  return (reading) =>
    (plain(reading).match(anyWord) ?? []).some((found) => isRefused.has(found.replaceAll(' ', '')));
}
