import { hash } from 'node:crypto';
import type { WordLists } from '#contracts';
import { refusalFinder, splitterBy, type Split } from './listed-words';
import { offenceFinder, readingsOf } from './offensive';
import { playerKey } from './player-key';

/** What admins have said about names. */
export interface NameRules extends WordLists {
  /** Each is allowed for one player alone. */
  names: { player: string; name: string }[];
}

/** The same for all of a player's runs, so that readers can tell players apart. */
export const neutralNameOf = (player: string): string =>
  `Player ${hash('sha256', player, 'hex').slice(0, 8)}`;

/** Decides which names the public may see. It never changes: new rules make a new one. */
export class NameFilter {
  private readonly allowedNames: Set<string>;
  /** Each gives the words that it objects to in a reading. */
  private readonly finders: ((reading: string) => string[])[];
  private readonly split: Split;

  /** Without rules it is off. */
  constructor(readonly rules?: NameRules) {
    this.allowedNames = new Set(rules?.names.map(({ player, name }) => keyOf(player, name)));
    this.split = splitterBy(rules?.allowed ?? []);
    this.finders = rules ? [offenceFinder()] : [];
    if (rules?.refused.length) this.finders.push(refusalFinder(rules.refused));
  }

  /** A word counts if it lies beside the name's allowed parts, or more often than they hold it. */
  refuses(name: string): boolean {
    if (!this.rules) return false;
    const readings = readingsOf(name);
    return this.finders.some((find) => {
      const timesIn = (text: string, word: string): number =>
        Math.max(...readingsOf(text).map((each) => find(each).filter((w) => w === word).length));
      const isExcused = (word: string): boolean => {
        const { parts, rest } = this.split(name);
        const inParts = parts.reduce((times, part) => times + timesIn(part, word), 0);
        return timesIn(name, word) <= inParts && timesIn(rest, word) === 0;
      };
      return readings.some((reading) => !find(reading).every(isExcused));
    });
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
