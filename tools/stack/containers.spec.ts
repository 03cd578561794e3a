import { getContainerRuntimeClient } from 'testcontainers';
import { startContainersIfWanted } from './containers';
import { findNats, findPostgres } from './programs';
import { StartError } from './start-error';

// No test may look for this machine's own engine.
jest.mock('testcontainers', () => ({ getContainerRuntimeClient: jest.fn() }));
jest.mock('./programs');

const given = process.env.STACK ?? '';
afterAll(() => (process.env.STACK = given));
beforeEach(() => {
  jest.resetAllMocks();
  process.env.STACK = '';
  getContainerRuntimeClient.mockRejectedValue(new Error('none answers'));
});

test('unasked, the kit takes local programs and looks for no engine', async () => {
  expect(await startContainersIfWanted()).toBeUndefined();
  expect(getContainerRuntimeClient).not.toHaveBeenCalled();
});

test.each([findPostgres, findNats])(
  'without a local program, it turns to containers',
  async (find) => {
    find.mockRejectedValue(new StartError('It is not installed.'));
    await expect(startContainersIfWanted()).rejects.toThrow(
      'It is not installed. Containers would do, too, but no container engine was found: none answers',
    );
    process.env.STACK = 'local';
    expect(await startContainersIfWanted()).toBeUndefined();
  },
);

test('a server that the settings name needs no program', async () => {
  findPostgres.mockRejectedValue(new StartError('It is not installed.'));
  expect(await startContainersIfWanted({ DATABASE_URL: 'postgres://given' })).toBeUndefined();
});

test.each([
  [' Containers ', 'STACK is containers, but no container engine was found: none answers'],
  ['docker', 'STACK must be containers or local, not "docker"'],
])('STACK=%s never falls back to local programs', async (choice, message) => {
  process.env.STACK = choice;
  await expect(startContainersIfWanted()).rejects.toThrow(message);
  expect(findPostgres).not.toHaveBeenCalled();
});
