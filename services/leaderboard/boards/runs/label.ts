/**
 * A label is what a board shows of a run beyond its rank and score, in about 30 bytes where
 * its JSON takes 200. Fetching it from Postgres instead would cost more than all the rest of a read.
 */
import { DAY_MS, playerIdOf } from '#contracts';
import type { Details } from '../changes';
import { ByteReader, ByteWriter, type Span } from '../../index/index';

interface Posted {
  runId: string;
  /** As it was posted. An account's run keeps none, since it shows the account's current name. */
  name: string;
  /** Of the submission, in milliseconds since 1970. */
  at: number;
}

/** `details` is the JSON of the label's other members, without braces. */
export type Label = Posted & { details: string };

/** The run's id, its time of day, its name, and then the numbers of its details. */
export interface EncodedLabel extends Span {
  /** The JSON of its details with a line break for each number. Few differ, so runs share them. */
  form: string;
}

const ID_BYTES = 16;
/** Stands in place of a name's capitals where the name is spelt out. */
const SPELT_OUT = 1;
/** Each takes a bit of a small integer. */
const MOST_LETTERS = 29;
const TO_CAPITAL = -32;
const isSmallLetter = (code: number): boolean => code >= 97 && code <= 122;

/** Where each byte of an id stands in its text. Cutting up a hex string takes three times as long. */
const ID_PLACES = [0, 2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 28, 30, 32, 34];
const HEX_DIGITS = Buffer.from('0123456789abcdef');
const idChars = [...Buffer.alloc(36, '-')];

const writer = new ByteWriter();

/** The bytes last until the next call. `player` is the player's key. */
export function encodeLabel(run: Posted & { player: string; details: object }): EncodedLabel {
  writer.end = 0;
  writer.reserve(ID_BYTES);
  writer.bytes.write(run.runId.replaceAll('-', ''), 0, ID_BYTES, 'hex');
  writer.number(run.at % DAY_MS);

  const name = playerIdOf(run.player) ? '' : run.name;
  const capitals = capitalsOf(name, run.player);
  writer.number(capitals);
  if (capitals === SPELT_OUT) writer.text(name);

  let form = '';
  for (const [field, value] of Object.entries(run.details)) {
    const isNumber = Number.isFinite(value);
    if (isNumber) writer.number(value);
    form += `${form && ','}${JSON.stringify(field)}:${isNumber ? '\n' : JSON.stringify(value)}`;
  }
  return { bytes: writer.bytes, start: 0, end: writer.end, form };
}

/** In milliseconds since midnight in UTC. */
export const timeOfDay = ({ bytes, start }: Span): number =>
  new ByteReader(bytes, start + ID_BYTES).number();

/** The details that labels share: the text between their numbers, and their flags. */
export interface Form {
  pieces: string[];
  flags: string[];
}

export function parseForm(form: string): Form {
  const pieces = form.split('\n');
  return { pieces, flags: (JSON.parse(`{${pieces.join('0')}}`) as Details).flags };
}

export function readLabel(
  reader: ByteReader,
  { pieces }: Form,
  day: number,
  player: string,
): Label {
  const runId = readId(reader);
  const at = day * DAY_MS + reader.number();
  const capitals = reader.number();
  const name = capitals === SPELT_OUT ? reader.text() : withCapitals(player, capitals);
  let details = pieces[0];
  for (let piece = 1; piece < pieces.length; piece++) details += reader.number() + pieces[piece];
  return { runId, name, at, details };
}

export function readId(reader: ByteReader): string {
  for (const place of ID_PLACES) {
    const byte = reader.bytes[reader.at++];
    idChars[place] = HEX_DIGITS[byte >> 4];
    idChars[place + 1] = HEX_DIGITS[byte & 15];
  }
  return String.fromCharCode(...idChars);
}

/** Most names are their player's key with a few capitals. Bit n + 1 says that letter n is one. */
function capitalsOf(name: string, key: string): number {
  if (name.length !== key.length || name.length > MOST_LETTERS) return SPELT_OUT;
  let capitals = 0;
  for (let n = 0; n < name.length; n++) {
    const [shown, plain] = [name.charCodeAt(n), key.charCodeAt(n)];
    if (isSmallLetter(plain) && shown === plain + TO_CAPITAL) capitals |= 2 << n;
    else if (shown !== plain) return SPELT_OUT;
  }
  return capitals;
}

function withCapitals(key: string, capitals: number): string {
  let name = '';
  let n = 0;
  for (; capitals >> (n + 1); n++)
    name += capitals & (2 << n) ? String.fromCharCode(key.charCodeAt(n) + TO_CAPITAL) : key[n];
  return name + key.slice(n);
}
