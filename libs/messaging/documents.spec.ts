import { accept, refuse } from '#contracts';
import { packDocuments, unpackDocuments } from './documents';
import { decodeReply, encodeReply } from './wire';

const sent = (answers) =>
  unpackDocuments(decodeReply(encodeReply({ value: packDocuments(answers) })).value);

test('documents, absences and refusals arrive in order, whatever their text holds', () => {
  const json = JSON.stringify({ name: 'Zoë "\n\u2028\\ 🎮' });
  const refusal = refuse('not_found', 'No "such"\nplayer.');
  const document = accept({ etag: '"a-1"', json });
  const received = accept({ etag: '"a-1"', body: Buffer.from(json) });

  expect(sent([document, accept(null), refusal, document])).toEqual([
    received,
    accept(null),
    refusal,
    received,
  ]);
  expect(sent([])).toEqual([]);
});

test('a batch that is cut short is not read as a shorter board', () => {
  const packed = packDocuments([accept({ etag: '"a"', json: '{}' })]);
  expect(() => unpackDocuments(packed.subarray(0, -1))).toThrow('ends within a line');
});
