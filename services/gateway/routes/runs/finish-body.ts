import {
  accept,
  BODY_LIMITS,
  type Answer,
  type Course,
  type DatedTicket,
  type Submission,
} from '#contracts';
import type { Parsed, Play, Rules } from '#games';
import { tidyName } from '#names';
import { isEmpty, parseFields, type Fields } from '../../http/json-body';
import { checkReceipts, type Circumstances } from '../live/sightings';

/** What a finish needs to know of its ticket. */
export type TicketTerms = Pick<DatedTicket, keyof Course | 'playerId' | 'openedAt'>;

/** All that reading a finish takes, beside its body and its game. It can be sent to a thread. */
export type FinishContext = TicketTerms & Circumstances;

/** All that travels on of a finish body. */
export type ParsedFinish = Pick<
  Submission,
  'name' | 'player' | 'log' | 'durationMs' | 'expectedScore' | 'receipts' | 'sightings'
>;

/** The game has checked `play`. `FinishBody` checks the rest in the main thread, since it needs Nest loaded. */
export interface SplitFinish {
  play: Omit<ParsedFinish, 'name' | 'player' | 'expectedScore'>;
  unchecked: { name: unknown; expectedScore: unknown };
}

export function parseFinish(
  body: Uint8Array,
  context: FinishContext,
  rules: Rules,
): Answer<SplitFinish> {
  const fields = parseFields(body);
  if (!fields.ok) return fields;
  const { name, expectedScore, receipts: given, ...inputs } = fields.value;
  const parsed = parseInputs(rules, inputs);
  if (!parsed.ok) return parsed;

  const { log, durationMs } = parsed.value;
  const { receipts, sightings } = checkReceipts(
    isEmpty(given) ? undefined : given,
    log,
    rules,
    context,
  );
  return accept({
    play: { log, durationMs, receipts, sightings },
    unchecked: {
      name: context.playerId ? undefined : nameIn(name),
      expectedScore: scalarIn(expectedScore),
    },
  });
}

/** Zero keeps its meaning. An object is wrong whatever it holds, so that need not leave the thread. */
function scalarIn(value: unknown): unknown {
  if (value === null || (value !== 0 && isEmpty(value))) return undefined;
  return typeof value === 'object' ? {} : value;
}

function nameIn(value: unknown): unknown {
  const isText = typeof value === 'string' || (typeof value === 'number' && isExact(value));
  return isText ? tidyName(String(value)) : scalarIn(value);
}

/** A double holds any number of 15 digits. */
function isExact(number: number): boolean {
  return (
    Number.isSafeInteger(number) ||
    (Math.abs(number) < 1e15 && Number(number.toPrecision(15)) === number)
  );
}

/** An empty field may be unset or meant. The game's parser is tried with the fewest of them left out. */
function parseInputs(rules: Rules, inputs: Fields): Parsed<Play> {
  const asSent = rules.parse(inputs);
  if (asSent.ok || asSent.code !== 'invalid_request') return asSent;

  const empty = Object.keys(inputs).filter((field) => isEmpty(inputs[field]));
  if (empty.length > BODY_LIMITS.emptyInputs) return asSent;
  const choices = empty.reduce<string[][]>(
    (sets, field) => [...sets, ...sets.map((set) => [...set, field])],
    [[]],
  );
  for (const unset of choices.sort((a, b) => a.length - b.length).slice(1)) {
    const kept = Object.entries(inputs).filter(([field]) => !unset.includes(field));
    const parsed = rules.parse(Object.fromEntries(kept));
    if (parsed.ok || parsed.code !== 'invalid_request') return parsed;
  }
  return asSent;
}
