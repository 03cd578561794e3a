/** What FinishParser's threads run. */
import { workerData } from 'piscina';
import type { Catalogue } from '#catalogue';
import { refuse, type Answer } from '#contracts';
import { findRules, type Rules } from '#games';
import { parseFinish, type FinishContext, type SplitFinish, type TicketTerms } from './finish-body';

export interface ParseTask {
  body: Uint8Array;
  context: FinishContext;
  /** By `Date.now()`, which threads share. After it, nobody waits for the result. */
  dueAt: number;
}

let catalogue: Promise<Catalogue> | undefined;

/** Loading the catalogue takes far longer than starting a thread, and built-in games need none. */
async function rulesOf({ game, rulesVersion }: TicketTerms): Promise<Rules> {
  const builtIn = findRules(game, rulesVersion);
  if (builtIn) return builtIn;
  catalogue ??= import('#catalogue').then(({ loadPinnedGames }) => loadPinnedGames(workerData));
  return (await catalogue).rules(game, rulesVersion) as Rules;
}

export default async function parse(task: ParseTask): Promise<Answer<SplitFinish>> {
  if (Date.now() > task.dueAt) return refuse('unavailable', 'Too many large bodies are waiting');
  return parseFinish(task.body, task.context, await rulesOf(task.context));
}
