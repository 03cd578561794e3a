import { Logger } from '@nestjs/common';
import { ERRORS } from '#contracts';
import { GAMES } from '#games';
import committed from '../../../docs/openapi.json';
import { faultsAgainst } from './fixtures/conformance';
import { describeApi } from './openapi';

Logger.overrideLogger(false);

test('docs/openapi.json is what the code gives; `npm run openapi` writes it anew', async () => {
  expect(committed).toEqual(await describeApi(GAMES));
});

test('every example fits its schema', () => {
  const examples = Object.entries(committed.components.schemas).flatMap(([name, schema]) =>
    (schema.examples ?? []).map((example) => [name, example]),
  );
  expect(examples.length).toBeGreaterThan(20);
  for (const [name, example] of examples) {
    expect([name, faultsAgainst({ $ref: `#/components/schemas/${name}` }, example)]).toEqual([
      name,
      [],
    ]);
  }
});

test('every error code is shown on some route', () => {
  const shown = Object.keys(committed.components.responses).flatMap((name) => name.split('.'));
  expect(new Set(shown)).toEqual(new Set(Object.keys(ERRORS)));
});
