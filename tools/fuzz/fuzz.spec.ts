/** The checks of the fuzzer can fail, and its webhooks lead nowhere else. Nothing here is sent. */
import fc from 'fast-check';
import document from '../../docs/openapi.json';
import { operationsOf } from './api';
import { Caller } from './caller';
import { staysHome } from './hook-urls';
import { Judge } from './judge';
import { Memory } from './memory';
import { requestsFor } from './requests';
import { TicketHolder } from './ticket-holder';

const RECEIVER = 'http://127.0.0.1:4000';
const RUN_ID = '0f24195a-7b81-4b6d-93ae-ec6fb177043e';
const around = {
  document,
  memory: new Memory(),
  now: () => 0,
  receiver: RECEIVER,
  adminTokens: ['owner'],
  apiKey: 'key',
};
const operation = (id) => operationsOf(document).find(({ operationId }) => operationId === id);
const json = (status, value, type = 'application/json') => ({
  status,
  headers: { 'content-type': type },
  body: JSON.stringify(value),
});

describe('the judge', () => {
  const judge = new Judge(document);
  const faultIn = (reply) => judge.judge(operation('replaceToken'), reply).fault;

  it('passes a reply that the document describes', () => {
    expect(faultIn(json(200, { token: 't' }))).toBeUndefined();
  });

  it.each([
    [json(500, {}), /500/],
    [json(418, {}), /418 is not in the document/],
    [json(200, { token: 't' }, 'text/html'), /text\/html/],
    [json(200, {}), /required/],
    [json(200, { token: 7 }), /must be string/],
    [json(200, { token: 't', more: 1 }), /additional/],
    [{ ...json(200, {}), body: '{' }, /not JSON/],
  ])('finds fault %#', (reply, fault) => {
    expect(faultIn(reply)).toMatch(fault);
  });
});

test.each([
  ['open', 0],
  ['verified', 1],
])('a ticket that is %s after a refusal is %d faults', async (status, faults) => {
  const caller = {
    call: async () => ({ status: 200, json: { runId: RUN_ID, status } }),
    send: async () => ({ status: 400, json: { code: 'invalid_log' } }),
    fault: jest.fn(),
  };
  await new TicketHolder(caller).finish(operation('finishRun'), { target: `/${RUN_ID}` });
  expect(caller.fault).toHaveBeenCalledTimes(faults);
});

describe('a generated webhook', () => {
  it('names the receiver or no host, however the request is spoilt', () => {
    const { sound, flawed } = requestsFor(operation('createWebhook'), around);
    const hosts = new Set();
    for (const { body = '' } of fc.sample(fc.oneof(sound, flawed), { seed: 19, numRuns: 2000 })) {
      expect(staysHome(body, RECEIVER)).toBe(true);
      const url = /"url":("(?:[^"\\]|\\.)*")/.exec(body)?.[1];
      if (url) hosts.add(URL.parse(JSON.parse(url))?.host || 'none');
    }
    expect(hosts).toEqual(new Set(['127.0.0.1:4000', 'none']));
  });

  it.each(
    [`${RECEIVER}1/`, `${RECEIVER}@hooks.invalid/`, 'http://hooks.invalid', [[RECEIVER]]].map(
      (url) => [url].flat(),
    ),
  )('would not be sent if it named %j', async (url) => {
    const send = jest.fn();
    const caller = new Caller({ send }, around);
    await expect(caller.call('createWebhook', { body: { url } })).rejects.toThrow(/another host/);
    expect(send).not.toHaveBeenCalled();
  });
});
