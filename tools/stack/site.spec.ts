import childProcess from 'node:child_process';
import fs from 'node:fs';
import { Site } from './site';

afterEach(() => jest.restoreAllMocks());

test('a folder that cannot be removed is an error, and leaves no janitor to hold the process', async () => {
  const spawn = jest.spyOn(childProcess, 'spawn');
  const site = await Site.open({});
  jest.spyOn(fs, 'rmSync').mockImplementationOnce(() => {
    throw new Error('ENOTEMPTY');
  });

  await expect(site.close()).rejects.toThrow('ENOTEMPTY');
  fs.rmSync(site.dir, { recursive: true });
  expect(spawn.mock.results.map(({ value }) => value.signalCode)).toEqual(['SIGKILL']);
});
