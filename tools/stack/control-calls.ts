/**
 * Calls between the processes of a test stack. Each that answers leaves its address, which is a
 * secret, in the stack's private folder.
 */
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer, request, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { LOOPBACK } from './ports';
import { identify, isAlive, type ProcessId } from './process-table';
import { newSecret } from './secrets';

type Methods = Record<string, (...values: never[]) => Promise<unknown>>;
type Address = ProcessId & { url: string };
type Reply = { value?: unknown; error?: string };

export async function answerCalls<M extends Methods>(
  dir: string,
  role: string,
  methods: M,
): Promise<Server> {
  const path = `/${newSecret()}`;
  const answer = async (call: IncomingMessage): Promise<Reply> => {
    const [method, ...values] = (await json(call)) as [string, ...never[]];
    return { value: await methods[method](...values) };
  };
  const server = createServer((call, response) => {
    if (call.url !== path) return void response.writeHead(404).end();
    void answer(call)
      .catch((error: Error): Reply => ({ error: error.message }))
      .then((reply) => response.end(JSON.stringify(reply)));
  });
  await once(server.listen(0, LOOPBACK), 'listening');
  const url = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}${path}`;
  const draft = join(dir, `draft.${process.pid}`);
  fs.writeFileSync(draft, JSON.stringify({ ...identify(process.pid), url }));
  fs.renameSync(draft, join(dir, `${role}.${process.pid}`));
  return server;
}

/** A function to call it with, for each living process in that role. */
export function callees<M extends Methods>(
  dir: string,
  role: string,
): (<Name extends keyof M>(method: Name, ...values: Parameters<M[Name]>) => ReturnType<M[Name]>)[] {
  return fs
    .readdirSync(dir)
    .filter((name) => name.startsWith(`${role}.`))
    .map((name) => JSON.parse(fs.readFileSync(join(dir, name), 'utf8')) as Address)
    .filter(isAlive)
    .map(
      ({ url }) =>
        (...call) =>
          send(url, call) as never,
    );
}

async function send(url: string, call: unknown[]): Promise<unknown> {
  const sent = request(url, { method: 'POST', agent: false }).end(JSON.stringify(call));
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  const { value, error } = (await json(response)) as Reply;
  if (error !== undefined) throw new Error(error);
  return value;
}
