import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { startStack } from 'replayboard/testing';

const stack = await startStack({ env: { TICKET_TTL_MS: '60000' } });
after(() => stack.stop());

test('the daily board starts afresh at midnight', async () => {
  await stack.setClock('2030-05-01T23:59:59.999Z');
  await stack.playRun({ game: 'surge', name: 'Ann', seed: 7 });
  assert.equal((await stack.client.scores({ window: 'day' })).total, 1);

  await stack.advanceClock(1);
  assert.equal((await stack.client.scores({ window: 'day' })).total, 0);
});

test('a ticket expires', async () => {
  const { ticket, submission } = await stack.prepareRun({ name: 'Bo' });
  await stack.advanceClock(60_001);
  await assert.rejects(stack.client.finish(ticket.runId, submission), { code: 'ticket_expired' });
});
