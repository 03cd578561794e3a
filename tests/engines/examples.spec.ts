/** The examples in C and Godot 4. They need what examples/c/Makefile names, and `godot` on the PATH. */
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LIVE_LIMITS } from '#client';
import { PACKAGE_ROOT } from '../../libs/runtime/package-root';
import { begin, CLI, succeed } from '../../tools/stack/fixtures/commands';
import { startRig } from '../../tools/stack/rig';

const home = fs.mkdtempSync(join(tmpdir(), 'examples-'));
const [C, GODOT] = [join(home, 'c'), join(home, 'godot')];
const ENTRIES = [join(C, 'game.json'), join(GODOT, 'game.json')];
const inGodot = { cwd: GODOT, env: { XDG_DATA_HOME: home } };
const clients = [];
let rig;

beforeAll(async () => {
  for (const name of ['c', 'godot'])
    fs.cpSync(join(PACKAGE_ROOT, 'examples', name), join(home, name), { recursive: true });
  await succeed('make', ['--always-make', 'all'], { cwd: C });
  rig = await startRig({ env: { GAME_MODULES: ENTRIES.join() } });
});
afterAll(async () => {
  for (const { child } of clients) child.kill('SIGKILL');
  await rig?.stop();
  fs.rmSync(home, { recursive: true });
});

test('the C passes its formatter and linter', () => succeed('make', ['check'], { cwd: C }));

test('the GDScript passes Godot’s analyser, and gives the published vectors', async () => {
  const godot = (...args) => succeed('godot', ['--headless', '--script', ...args], inGodot);
  const scripts = fs.readdirSync(GODOT, { recursive: true }).filter((name) => name.endsWith('.gd'));
  for (const script of scripts) await godot(script, '--check-only');
  const vectors = join(PACKAGE_ROOT, 'docs/vectors.json');
  expect(await godot('replayboard/check_vectors.gd', '--', vectors)).toContain(
    '75 checked, 0 failed',
  );
});

test.each(['c', 'godot'])('examples/%s passes check-game', async (name) => {
  const args = [CLI, 'check-game', join(home, name, 'game.json'), '--json'];
  const { checks } = JSON.parse(await succeed(process.execPath, args));
  expect(checks.slice(-2)).toMatchObject([
    { name: 'golden runs', summary: '2 runs compared' },
    { name: 'timeline', problems: [] },
  ]);
});

/**
 * A phone's way to the server. After the first receipt it is cut for longer than a game's default
 * gap, and the answer to the first finish that is stored never comes.
 */
async function startBadLink() {
  const [cut, stored] = [new AbortController(), new AbortController()];
  let backAt = 0;
  const server = createServer((asked, reply) => {
    if (performance.now() < backAt) return reply.destroy();
    const { method, headers, url } = asked;
    const passed = request(rig.url + url, { method, headers }, (answer) => {
      const isFirst = (end, { signal }) =>
        url.endsWith(end) && answer.statusCode < 300 && !signal.aborted;
      if (isFirst('/finish', stored)) return stored.abort();
      answer.pipe(reply.writeHead(answer.statusCode, answer.headers));
      if (!isFirst('/checkpoint', cut)) return;
      backAt = performance.now() + LIVE_LIMITS.gapMs + 1000;
      answer.on('end', () => cut.abort());
    });
    asked.pipe(passed).on('error', () => reply.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    cut: once(cut.signal, 'abort'),
    stored: once(stored.signal, 'abort'),
    stop: () => server.close().closeAllConnections(),
  };
}

test('each plays a live run through a lost connection and a restart of both ends, and is ranked once', async () => {
  const examples = [
    { game: 'letters', command: ['./client', 'Ada', '--autoplay'], cwd: C },
    { game: 'runner', command: ['godot', '--headless', '--', '--autoplay'], cwd: GODOT },
  ];
  const links = await Promise.all(examples.map(startBadLink));
  const restartServices = async () => {
    await Promise.all(links.map(({ cut }) => cut));
    await Promise.all(rig.replicas().map((replica) => replica.kill()));
    for (const replica of rig.replicas()) replica.start();
  };
  const play = async ({ game, command: [file, ...args], cwd }, index) => {
    const { url, stored } = links[index];
    const options = { cwd, env: { ...inGodot.env, REPLAYBOARD_URL: url } };
    const first = begin(file, args, options);
    clients.push(first);
    const [[, shown]] = await Promise.all([first.says(/played (\d+)/), stored]);
    first.child.kill('SIGKILL');
    await first.ended;

    expect(await succeed(file, args, options)).toContain(`verified ${shown}, live`);
    const { scores } = await rig.client.scores({ game });
    expect(scores).toMatchObject([{ score: Number(shown), pace: 'live', flags: [] }]);
  };
  try {
    await Promise.all([restartServices(), ...examples.map(play)]);
  } finally {
    for (const link of links) link.stop();
  }
});
