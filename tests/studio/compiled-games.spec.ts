/** A live WebAssembly game on a server, and in the tools. libs/catalogue/engines has the sandbox's own specs. */
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writePuppetGame } from '../../tools/harness/wasm-puppet';
import { begin, CLI } from '../../tools/stack/fixtures/commands';
import { startRig } from '../../tools/stack/rig';

const home = fs.mkdtempSync(join(tmpdir(), 'compiled-'));
let manifest, rig;

beforeAll(async () => {
  manifest = await writePuppetGame(home, { live: true, maxLogBytes: 2, maxMemoryMiB: 16 });
  rig = await startRig({ env: { GAME_MODULES: manifest } });
});
afterAll(async () => {
  await rig?.stop();
  fs.rmSync(home, { recursive: true });
});

const cli = (...args) =>
  begin(process.execPath, [CLI, ...args], { env: { REPLAYBOARD_URL: rig.url } }).ended;
const playing = (log, more = {}) => ({ game: 'puppet', play: { log }, ...more });

test('a live run outlasts a restart of the gateway, and verify gives its score', async () => {
  const { ticket, submission, score } = await rig.prepareRun(playing('rx', { live: true }));
  const [gateway] = rig.replicas('gateway');
  await gateway.kill();
  const finishing = rig.client.finish(ticket.runId, submission);
  gateway.start();
  expect(await finishing).toMatchObject({ verifiedScore: score, pace: 'live' });
  expect((await cli('verify', ticket.runId, manifest)).stdout).toContain(`${score}, as claimed`);
});

test('a run whose receipts came sooner than its timeline allows is open', async () => {
  const { runId } = await rig.client.openRun('puppet');
  const receipts = await rig.client.live(runId, () => 'xx').stop();
  expect(await rig.client.finish(runId, { log: 'xx', receipts })).toMatchObject({
    verifiedScore: 1,
    paceReason: 'too-fast',
  });
});

test('a run that passes the memory fails, and the next is ranked', async () => {
  await expect(rig.playRun(playing('gx'))).rejects.toThrow('more than its maxMemoryMiB of 16');
  expect(await rig.playRun(playing('xx'))).toMatchObject({ verifiedScore: 1 });
});

test('check-game tells of a timeline that runs past its log', async () => {
  const run = { game: 'puppet', rulesVersion: 1, seed: 7, log: 'x', verifiedScore: 1 };
  fs.writeFileSync(join(home, 'run.json'), JSON.stringify(run));
  const { code, stdout } = await cli('check-game', manifest, join(home, 'run.json'));
  expect(stdout).toMatch(/FAIL {2}timeline: .*\n +Rules 1, seed 7, log "x" has no valid timeline/);
  expect(code).toBe(1);
});
