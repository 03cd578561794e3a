import { Injectable } from '@nestjs/common';
import type { LoggedEvent, NameReviewed, WordsListed } from '#contracts';
import { evolveWords, type Words } from '#domain';
import { NameFilter, playerKey, type NameRules } from '#names';
import { Database } from '#postgres';
import { Settings } from '#runtime';

const RULES = {
  name: 'name-rules',
  text: 'SELECT type, data FROM run_ticket.name_rules ORDER BY position',
};

/** Whether `NameFilters.current` may give another filter after this event. */
export const bearsOnNames = ({ type }: LoggedEvent): boolean =>
  type === 'WordsListed' || type === 'NameReviewed' || type === 'PlayerErased';

@Injectable()
export class NameFilters {
  private last = new NameFilter();

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
  ) {}

  /** As the log has it now. It is the same object for as long as its rules are the same. */
  async current(): Promise<NameFilter> {
    if (!this.settings.nameFilter) return this.last;
    const rules = await this.rules();
    if (JSON.stringify(rules) !== JSON.stringify(this.last.rules))
      this.last = new NameFilter(rules);
    return this.last;
  }

  async rules(): Promise<NameRules> {
    const words: Words = new Map();
    const names = new Map<string, NameReviewed['data']>();
    for (const { type, data } of await this.database.query<WordsListed | NameReviewed>(RULES)) {
      if (type === 'WordsListed') evolveWords(words, data);
      else names.set(`${data.player}\n${playerKey(data.name)}`, data);
    }
    const [allowed, refused] = ['allowed', 'refused'].map((list) =>
      [...words.keys()].filter((word) => words.get(word) === list).sort(),
    );
    return { allowed, refused, names: [...names.values()].filter((name) => name.allowed) };
  }
}
