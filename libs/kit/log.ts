/**
 * The log of a kit game lists each change of an input, such as `12A3ABfd40`:
 *
 * - the ticks since the change before, in decimal, left out if there are none;
 * - a capital, A for the first input. For a button, that presses or releases it;
 * - for a range, the new value above its least, in base 26 with a for 0.
 *
 * It ends with the ticks from the last change to the end. Changes in one tick are in the order of
 * their inputs. Buttons begin released, and a range as near to 0 as it can. So equal play has one log.
 */
import type { Parsed } from '../games/game';
import { reject } from '../games/input';
import type { Inputs } from './definition';

export const MOST_INPUTS = 26;

/** An input takes `value` from `tick` on. A button's is 0 or 1. `end` is where its text ends. */
export interface Change {
  tick: number;
  input: number;
  value: number;
  end: number;
}

export interface ReadLog {
  changes: Change[];
  ticks: number;
}

const [CAPITAL_A, SMALL_A] = [65, 97];

export const firstValues = (inputs: Inputs): number[] =>
  Object.values(inputs).map((kind) =>
    kind === 'button' ? 0 : Math.min(Math.max(0, kind[0]), kind[1]),
  );

export function printChange(ticks: number, input: number, aboveLeast?: number): string {
  let digits = '';
  for (let rest = aboveLeast; rest !== undefined; rest = Math.floor(rest / 26) || undefined)
    digits = String.fromCharCode(SMALL_A + (rest % 26)) + digits;
  return `${ticks || ''}${String.fromCharCode(CAPITAL_A + input)}${digits}`;
}

/** Each entry's parts, as far as the text is made of entries. */
export function* entriesOf(
  log: string,
): Generator<{ tick: number; input: number; digits: string; end: number }> {
  const entry = /([1-9]\d{0,14})?([A-Z])([a-z]{0,12})/y;
  for (let tick = 0, found; (found = entry.exec(log));) {
    tick += Number(found[1] ?? 0);
    yield {
      tick,
      input: found[2].charCodeAt(0) - CAPITAL_A,
      digits: found[3],
      end: entry.lastIndex,
    };
  }
}

/** Takes only what a recorder can write. */
export function readLog(log: string, inputs: Inputs, maxTicks: number): Parsed<ReadLog> {
  const kinds = Object.values(inputs);
  const values = firstValues(inputs);
  const changes: Change[] = [];
  let last = { tick: 0, input: -1, value: 0, end: 0 };
  const wrong = (fault: string): Parsed<never> =>
    reject('invalid_log', `log has ${fault} at character ${last.end}.`);

  for (const { tick, input, digits, end } of entriesOf(log)) {
    const kind = kinds.at(input);
    if (!kind) return wrong('an input that the game lacks');
    if (tick === last.tick && input <= last.input) return wrong('changes that are out of order');
    if ((kind === 'button') !== (digits === '') || /^a./.test(digits)) return wrong('a bad value');
    let value = 0;
    for (const digit of digits) value = 26 * value + digit.charCodeAt(0) - SMALL_A;
    value = kind === 'button' ? 1 - values[input] : value + kind[0];
    if (kind !== 'button' && value > kind[1]) return wrong('a value that is out of its range');
    if (value === values[input]) return wrong('a change that changes nothing');
    values[input] = value;
    changes.push((last = { tick, input, value, end }));
  }
  const rest = log.slice(last.end);
  if (log && !/^[1-9]\d*$/.test(rest)) return wrong('no further change and no count of ticks');
  const ticks = last.tick + Number(rest);
  if (ticks > maxTicks) return reject('invalid_log', `log has over ${maxTicks} ticks.`);
  return { ok: true, value: { changes, ticks } };
}
