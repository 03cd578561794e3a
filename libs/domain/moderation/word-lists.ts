import { accept, NAME_LIMITS, refuse, WORDS_STREAM, type WordsListed } from '#contracts';
import { listedWord } from '#names';
import { NOTHING_TO_DO, type Decision } from '../decider';

type Listing = Omit<WordsListed['data'], 'v'>;

/** The list that each of the admins' words is on. */
export type Words = Map<string, 'allowed' | 'refused'>;

export function evolveWords(words: Words, { words: moved, list }: Listing): Words {
  for (const word of moved) {
    if (list === 'neither') words.delete(word);
    else words.set(word, list);
  }
  return words;
}

export function decideWords(words: Words, { words: given, list, reason }: Listing): Decision {
  const wanted = new Set(given.map(listedWord));
  if (wanted.has(''))
    return refuse('invalid_request', 'Each word needs a letter, digit or symbol.');
  const moved = [...wanted].filter((word) => (words.get(word) ?? 'neither') !== list);
  if (moved.length === 0) return NOTHING_TO_DO;
  const data = { v: 1, words: moved, list, reason } as const;
  if (evolveWords(new Map(words), data).size > NAME_LIMITS.words)
    return refuse('conflict', `The lists hold at most ${NAME_LIMITS.words} words together.`);
  return accept([{ stream: WORDS_STREAM, type: 'WordsListed', data }]);
}
