/**
 * A batch of boards as bytes, one answer to a line. A board is JSON already, and as a string inside
 * a JSON reply it would be escaped by the leaderboard and unescaped again by the gateway.
 */
import { accept, type Answer, type Document, type Packed } from '#contracts';

/** A document as it arrives. Its body is a view of the whole message, so copy it to keep it. */
export interface ReceivedDocument {
  etag: string;
  body: Buffer;
}

const LINE_END = 0x0a;
const QUOTE = 0x22;

/** A document's line is its quoted ETag and then its JSON, which has no line break. */
export function packDocuments<Absent extends null = never>(
  answers: Answer<Document | Absent>[],
): Packed<Absent> {
  const lines = answers.map((answer) =>
    answer.ok && answer.value
      ? `${answer.value.etag}${answer.value.json}\n`
      : `${JSON.stringify(answer)}\n`,
  );
  return Buffer.from(lines.join(''));
}

export function unpackDocuments<Absent extends null>(
  packed: Packed<Absent>,
): Answer<ReceivedDocument | Absent>[] {
  const bytes = Buffer.from(packed.buffer, packed.byteOffset, packed.length);
  const answers: Answer<ReceivedDocument | Absent>[] = [];
  for (let start = 0, end; start < bytes.length; start = end + 1) {
    end = bytes.indexOf(LINE_END, start);
    if (end < 0) throw new Error('a batch of documents ends within a line');
    if (bytes[start] === QUOTE) {
      const json = bytes.indexOf(QUOTE, start + 1) + 1;
      const etag = bytes.toString('latin1', start, json);
      answers.push(accept({ etag, body: bytes.subarray(json, end) }));
    } else {
      answers.push(JSON.parse(bytes.toString('utf8', start, end)) as Answer<Absent>);
    }
  }
  return answers;
}
