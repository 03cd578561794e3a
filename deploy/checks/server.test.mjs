// The files of deploy/server. No systemd runs here, so the test starts the units' commands itself.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import tls from 'node:tls';
import { openSite, relocate } from './loopback.mjs';
import { assertSettings, fromBuild, image, run, WORK } from './rendered.mjs';

const { Child, answersOk } = fromBuild('./dist/tools/stack/child.js');
const { findPostgres } = fromBuild('./dist/tools/stack/programs.js');

const user = { uid: image.uid, gid: image.gid };
const home = fs.mkdtempSync(join(WORK, 'server-'));
const BIN = join(image.cwd, image.entrypoint.at(-1));
/** The cache is where root has unpacked Postgres and NATS, if this machine lacks them. */
const MACHINE = { PATH: process.env.PATH, XDG_CACHE_HOME: '/var/cache' };
const places = {
  '/opt/replayboard/node_modules/.bin/replayboard': BIN,
  '/opt/replayboard': image.cwd,
  '/var/lib': home,
};
const read = (name) => fs.readFileSync(join('deploy/server', name), 'utf8');
const UNITS = fs.readdirSync('deploy/server').filter((name) => name.startsWith('replayboard'));

test('systemd has nothing to say against the units', () => {
  const files = UNITS.map((name) => join(home, name));
  for (const name of UNITS) fs.writeFileSync(join(home, name), relocate(read(name), places));
  // It exits with 0 after a line that it does not understand.
  const { status, stderr } = spawnSync('systemd-analyze', ['verify', ...files], {
    encoding: 'utf8',
  });
  assert.deepEqual({ status, stderr }, { status: 0, stderr: '' });
});

test('Caddy accepts the Caddyfile, as it would format it', () => {
  run('caddy', ['validate', '--config', 'deploy/server/Caddyfile']);
  assert.equal(run('caddy', ['fmt', 'deploy/server/Caddyfile']), read('Caddyfile'));
});

/** What systemd would start for each `ExecStart`, after making the unit's folders. */
function commandsOf(site, name, settings) {
  const unit = relocate(read(name), places);
  const values = (key) => unit.match(new RegExp(`(?<=^${key}=).*`, 'gm'));
  fs.chmodSync(home, 0o755);
  for (const folder of values('StateDirectory')[0].split(' ')) {
    fs.mkdirSync(join(home, folder), { recursive: true, mode: 0o700 });
    fs.chownSync(join(home, folder), user.uid, user.gid);
  }
  const own = Object.fromEntries(values('Environment').map((each) => each.split('=')));
  assertSettings(own, name);
  const env = { ...MACHINE, ...own, ...settings };
  return values('ExecStart').map(
    (line, index) =>
      new Child(site, {
        name: `${name}-${index}`,
        command: 'env',
        args: ['--chdir', values('WorkingDirectory')[0], ...line.split(' ')],
        env,
        user,
        isReady: () => answersOk(`http://127.0.0.1:${settings.PORT}/api/ready`),
      }),
  );
}

/** With a certificate of its own making, which only this process comes to trust. */
async function startCaddy(t, site, url, gatewayPort) {
  const options = `{
    admin off
    skip_install_trust
    auto_https disable_redirects
    default_bind 127.0.0.1
  }\n`;
  const file = join(home, 'Caddyfile');
  const addresses = { ':3000': `:${gatewayPort}`, 'scores.example.com': url };
  fs.writeFileSync(file, options + relocate(read('Caddyfile'), addresses));
  const args = ['run', '--config', file];
  new Child(site, {
    name: 'caddy',
    command: 'caddy',
    args,
    env: { PATH: process.env.PATH, HOME: home },
  }).start();
  const root = join(home, '.local/share/caddy/pki/authorities/local/root.crt');
  await t.waitFor(
    async () => {
      tls.setDefaultCACertificates([fs.readFileSync(root, 'utf8')]);
      assert.ok(await answersOk(`${url}/api/ready`));
    },
    { timeout: 60_000 },
  );
}

test("the units' commands, behind Caddy", async (t) => {
  await findPostgres(console.log);
  const site = await openSite(t);
  const [PORT, url] = [
    String(await site.ports.take()),
    `https://127.0.0.1:${await site.ports.take()}`,
  ];
  const settings = { PORT, PUBLIC_URL: url };
  const [server] = commandsOf(site, 'replayboard.service', settings);
  await server.start().ready();
  await startCaddy(t, site, url, PORT);
  const client = fromBuild('#client').createClient(url);
  const { surge } = fromBuild('#games');

  await t.test('rank a run over HTTPS, and pass a board’s stream on as it changes', async () => {
    const boards = client.watchScores({}, { retryForMs: 0 });
    assert.equal((await boards.next()).value.total, 0);
    const { runId, seed } = await client.openRun('surge');
    await client.finish(runId, surge.samplePlay(seed));
    assert.equal((await boards.next()).value.total, 1);
    await boards.return();
  });

  const backups = join(home, 'replayboard-backups');
  await t.test('back up while they serve, and keep two weeks', async () => {
    const commands = commandsOf(site, 'replayboard-backup.service', settings);
    for (const days of [13, 15]) {
      const [file, at] = [
        join(backups, `replayboard-${days}.tar`),
        Date.now() / 1000 - days * 86_400,
      ];
      fs.writeFileSync(file, '');
      fs.utimesSync(file, at, at);
    }
    for (const command of commands) await command.run();
    assert.match(
      fs.readdirSync(backups).sort().join(),
      /^replayboard-13\.tar,replayboard-\w{16}\.tar$/,
    );
  });

  await t.test('stop cleanly on SIGTERM, and serve the same board from that backup', async () => {
    assert.equal((await server.stop()).code, 0);
    const [DATA_DIR, old] = [join(home, 'replayboard'), join(home, 'replayboard-old')];
    fs.renameSync(DATA_DIR, old);
    run('install', ['-d', '-o', String(user.uid), '-m', '700', DATA_DIR]);
    const backup = join(backups, fs.readdirSync(backups).sort().at(-1));
    const args = [BIN, 'restore', backup, '--journal', join(old, 'journal.ndjson')];
    const env = { ...MACHINE, DATA_DIR };
    await new Child(site, {
      name: 'restore',
      command: 'env',
      args: ['--chdir', image.cwd, ...args],
      env,
      user,
    }).run();
    await server.start().ready();
    assert.equal((await client.scores()).total, 1);
    await server.stop();
  });
});
