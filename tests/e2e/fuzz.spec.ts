import { execFile } from 'node:child_process';
import { builtFile } from '../../tools/stack/built-file';

// In a process of its own, since generating is several times slower in Jest's sandbox.
test('generated requests get no 500 and no reply outside the document, and spend no ticket', async () => {
  const args = [builtFile('tools/fuzz/main.js'), '--seed', '19', '--requests', '1500'];
  const output = await new Promise((resolve) =>
    execFile(process.execPath, args, (_error, stdout, stderr) => resolve(stdout + stderr)),
  );
  expect(output).toMatch(/^0 faults with --seed 19/m);
  expect(output).toMatch(/^[1-9]\d* refused finishes left their tickets unspent/m);
  expect(output).toMatch(/^[1-9]\d* posts reached the webhook receiver/m);
});
