import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs/promises';
import { holdsOver } from './memory-limit';

jest.mock('node:fs/promises', () => ({ readFile: jest.fn(async () => '') }));

test('a child that ends between being listed and being measured holds nothing', async () => {
  const { pid: ended } = spawnSync(process.execPath, ['--version']);
  for (const [limitMiB, isOver] of [
    [1, true],
    [1e6, false],
  ]) {
    fs.readFile.mockResolvedValueOnce(`${ended} `);
    expect(await holdsOver(limitMiB, process.pid)).toBe(isOver);
  }
});
