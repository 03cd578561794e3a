import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../libs/runtime/package-root';
import { succeed } from '../../tools/stack/fixtures/commands';

/** Valid calls and readings. The marked lines fail to compile if a type is too loose. */
const PROGRAM = `
  import type { components, operations } from './api';

  type Json<T> = T extends { content: { 'application/json': infer Value } } ? Value : never;
  type Body<Id extends keyof operations> = Json<operations[Id]['requestBody']>;
  type Reply<Id extends keyof operations> = Json<operations[Id]['responses'][keyof operations[Id]['responses']]>;

  export const entry: Body<'openRun'> = { competition: 'cup' };
  export const ticket: Body<'openRun'> = {};
  export const ban: Body<'banPlayer'> = { name: 'Ann', reason: 'A script' };
  export const bulk: Body<'moderateInBulk'> = { action: 'ban', search: { name: 'Ann' }, reason: 'A script' };
  export const hook: Body<'createWebhook'> = { url: 'https://example.com', events: ['run.rescored'] };
  export const start: Body<'step'> = { stateToken: '', action: { type: 'start' } };
  export const finish: Body<'finishRun'> = { actions: [{ type: 'tick', hold: true }] };
  // @ts-expect-error
  export const groundless: Body<'banPlayer'> = { name: 'Ann' };

  export function play({ observation, legalActions, state }: Reply<'initSteps'>): Body<'step'> {
    return { state, action: legalActions[observation.tick % 2] };
  }

  export function read({ events }: Reply<'readFeed'>, event: components['schemas']['Event']): unknown[] {
    const scores: number[] = events.flatMap((each) => (each.type === 'run.verified' ? each.data.score : []));
    // @ts-expect-error
    events[0].data.name;
    const seed: typeof event.data.seed = 7;
    return [scores, seed];
  }
`;

test('types from openapi-typescript take valid calls', async () => {
  const cwd = fs.mkdtempSync(join(tmpdir(), 'generated-types-'));
  const run = (program, ...args) =>
    succeed(join(PACKAGE_ROOT, 'node_modules/.bin', program), args, { cwd });
  try {
    await run('openapi-typescript', join(PACKAGE_ROOT, 'docs/openapi.json'), '--output', 'api.ts');
    fs.writeFileSync(join(cwd, 'program.ts'), PROGRAM);
    expect(await run('tsc', '--strict', '--noEmit', '--target', 'es2022', 'program.ts')).toBe('');
  } finally {
    fs.rmSync(cwd, { recursive: true });
  }
});
