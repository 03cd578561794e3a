// Runs containers' commands as plain processes, with loopback addresses in place of their own.
import { cpSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromBuild, WORK } from './rendered.mjs';

const { Child, answersOk } = fromBuild('./dist/tools/stack/child.js');
const { findNats } = fromBuild('./dist/tools/stack/programs.js');
const { Site } = fromBuild('./dist/tools/stack/site.js');

export const natsServer = await findNats(console.log);

/** A site ends its processes when the test does, even if the test is killed. */
export async function openSite(t) {
  const site = await Site.open({});
  t.after(() => site.close());
  return site;
}

export const freeAddress = async (site) => `127.0.0.1:${await site.ports.take()}`;

export const relocate = (text, places) =>
  Object.entries(places).reduce((moved, [from, to]) => moved.replaceAll(from, to), text);

export const relocateAll = (env, places) => JSON.parse(relocate(JSON.stringify(env), places));

/** Starts a NATS container's command on a copy of deploy/nats. */
export async function startNats(site, name, [, ...args], env, addresses) {
  const dir = mkdtempSync(join(WORK, name));
  const monitor = await freeAddress(site);
  const places = { '/data': dir, '/etc/replayboard': dir, '0.0.0.0:8222': monitor, ...addresses };
  cpSync('deploy/nats', dir, { recursive: true });
  for (const file of readdirSync(dir).map((each) => join(dir, each))) {
    writeFileSync(file, relocate(readFileSync(file, 'utf8'), places));
  }
  const child = new Child(site, {
    name,
    command: natsServer,
    args: relocateAll(args, places),
    env: relocateAll(env, places),
    isReady: () => answersOk(`http://${monitor}/healthz`),
  });
  return child.start();
}
