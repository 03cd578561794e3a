import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { begin, CLI } from '../../tools/stack/fixtures/commands';
import { Ports } from '../../tools/stack/ports';
import { findNats } from '../../tools/stack/programs';

const disk = fs.mkdtempSync(join(tmpdir(), 'small-disk-'));
const ports = new Ports();
afterAll(() => {
  ports.release();
  fs.rmdirSync(disk);
});

const FILL = 'cat /dev/zero >"$DISK/filler" 2>/dev/null';
const START = '"$NODE" "$CLI" start';
/** Stops the server as soon as it has made its database. */
const FIRST_START = `${START} >/dev/null & until [ -e "$DATA_DIR/sql-dashboard-url" ]; do kill -0 $! || exit; sleep 0.1; done; kill $!; wait`;

/** Runs a script with a small tmpfs that only it can see, and that goes when it ends. */
async function onSmallDisk(size, script) {
  const env = {
    DISK: disk,
    DATA_DIR: join(disk, 'data'),
    NODE: process.execPath,
    CLI,
    PORT: String(await ports.take()),
    PATH: `${process.env.PATH}:${dirname(await findNats(() => undefined))}`,
    SCRIPT: script,
  };
  // Any other user is root only for the mount, as Postgres refuses to run as root.
  const [flags, asUser] =
    process.getuid() === 0
      ? ['-m', '']
      : ['-rm', `unshare --map-user=${process.getuid()} --map-group=${process.getgid()}`];
  const mounted = `mount -t tmpfs -o size=${size} tmpfs "$DISK" && exec ${asUser} sh -c "$SCRIPT"`;
  return begin('unshare', [flags, 'sh', '-c', mounted], { env }).ended;
}

test.each([
  ['is full', '1m', `${FILL}; ${START}`],
  ['has no room for a database', '20m', START],
  ['has filled up since the last start', '100m', `${FIRST_START}; ${FILL}; ${START}`],
])('a start on a disk that %s says so in one line', async (_, size, script) => {
  const { code, stderr } = await onSmallDisk(size, script);
  expect(stderr).toMatch(
    new RegExp(`^The disk that holds ${disk}/data is too full \\(\\d+ MiB free\\)[^\\n]+\\n$`),
  );
  expect(code).toBe(70);
});

test('a backup that finds no room says so, and leaves no file', async () => {
  const script = `${FIRST_START}; mkdir "$DISK/out"; ${FILL}; truncate -s -4096 "$DISK/filler"
    "$NODE" "$CLI" backup "$DISK/out"; ls -A "$DISK/out"`;
  const { stdout, stderr } = await onSmallDisk('100m', script);
  expect(stderr).toMatch(/^The disk that holds [^\n]+ is too full[^\n]+\n$/);
  expect(stdout).toBe('');
});
