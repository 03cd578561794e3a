import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { DUMP, readArchive, writeArchive } from './archive';

const DESCRIPTION = { takenAt: '2030-05-01T00:00:00.000Z', postgresMajor: 15, settingsLeftOut: [] };
const FILES = { 'admin-token': 'token\n', [DUMP]: 'PGDMP'.repeat(40_000) };
const home = fs.mkdtempSync(join(tmpdir(), 'archive-'));
const file = join(home, 'backup.tar');
let whole;

beforeAll(async () => {
  for (const [name, text] of Object.entries(FILES)) fs.writeFileSync(join(home, name), text);
  await writeArchive(file, DESCRIPTION, home, Object.keys(FILES));
  whole = fs.readFileSync(file);
});
afterAll(() => fs.rmSync(home, { recursive: true }));

function read(bytes, folder = fs.mkdtempSync(join(home, 'out-'))) {
  fs.writeFileSync(file, bytes);
  return readArchive(file, folder);
}
const edited = (from, to) => Buffer.from(whole.toString('latin1').replace(from, to), 'latin1');

test('what is written is read back, and all of it is private', async () => {
  const folder = fs.mkdtempSync(join(home, 'out-'));
  expect(await read(whole, folder)).toEqual(DESCRIPTION);
  for (const [name, text] of Object.entries(FILES)) {
    expect(fs.readFileSync(join(folder, name), 'utf8')).toBe(text);
    expect(fs.statSync(join(folder, name)).mode & 0o777).toBe(0o600);
  }
  expect(fs.statSync(file).mode & 0o777).toBe(0o600);
});

test('a file that is cut short anywhere is refused', async () => {
  const lastByte = whole.lastIndexOf('PGDMP') + 4;
  for (const length of [512, 600, 1024, 1536, 1540, 2048, 2560, 65_536, 100_001, lastByte]) {
    await expect(read(whole.subarray(0, length))).rejects.toThrow('it is cut short or damaged');
  }
});

test.each([
  ['a changed secret', () => edited('token\n', 'taken\n'), 'cut short or damaged'],
  ['a changed dump', () => edited('PGDMP', 'PGDMQ'), 'cut short or damaged'],
  ['a changed manifest', () => edited('"sha256"', '"sha257"'), 'cut short or damaged'],
  ['a later format', () => edited('"format": 1', '"format": 2'), 'a newer Replayboard wrote it'],
  ['an empty file', () => '', 'not a file that "replayboard backup" wrote'],
  ["pg_dump's own file", () => FILES[DUMP], 'not a file that "replayboard backup" wrote'],
  ['another tar file', () => whole.subarray(1024), 'not a file that "replayboard backup" wrote'],
  ['a compressed backup', () => gzipSync(whole), 'if it is compressed, unpack it first'],
])('%s is refused', async (_, bytes, message) => {
  await expect(read(bytes())).rejects.toMatchObject({
    code: 'bad_input',
    message: expect.stringContaining(message),
  });
});

test('a missing file and a folder are named as such', async () => {
  await expect(readArchive(join(home, 'absent'), home)).rejects.toThrow('no such file');
  await expect(readArchive(home, home)).rejects.toThrow('directory');
});
