import { createReadStream, existsSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { getSystemErrorMap } from 'node:util';
import type { Command } from 'commander';
import { LIMITS } from '#contracts';
import { Failure } from './failure';
import { recompute, type Recomputed } from './recompute';
import { outputOf, sessionOf } from './session';

const RUN_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

export function addVerifyCommands(program: Command): void {
  program
    .command('replay')
    .description("print a run's replay as JSON, to be saved for verify")
    .argument('<run-id>')
    .action(async (runId: string, _options, command: Command) => {
      const { client, out } = sessionOf(command);
      out.result(await client.replay(runId.trim()), (replay) => JSON.stringify(replay, null, 2));
    });

  program
    .command('verify')
    .description("recompute a run's score here, and fail if it differs")
    .argument('<run-id-or-file>', 'a run on the server, a saved replay, or - for standard input')
    .action((source: string, _options, command: Command) => verify(source, command));
}

async function verify(source: string, command: Command): Promise<void> {
  const replay =
    RUN_ID.test(source.trim()) && !existsSync(source)
      ? await sessionOf(command).client.replay(source.trim())
      : await readReplay(source);
  const found = recompute(replay);
  if (typeof found === 'string')
    throw new Failure('bad_input', `Cannot verify ${source}: ${found}`);
  outputOf(command).result(found, describe);
  if (!found.ok) throw new Failure('mismatch', `${source} does not verify`);
}

function describe({ ok, game, seed, score, claimedScore }: Recomputed): string {
  const claim = ok ? 'as claimed' : `but the replay claims ${claimedScore}`;
  return `${ok ? 'Verified' : 'Mismatch'}: ${game} with seed ${seed} scores ${score}, ${claim}`;
}

async function readReplay(path: string): Promise<unknown> {
  const refuse = (cause: string): never => {
    throw new Failure('bad_input', `Cannot read ${path}: ${cause}`);
  };
  const end = LIMITS.finishBodyBytes;
  const bytes = await buffer(
    createReadStream(path, { end, fd: path === '-' ? 0 : undefined }),
  ).catch(({ errno, message }: NodeJS.ErrnoException) =>
    refuse(getSystemErrorMap().get(errno ?? 0)?.[1] ?? message),
  );
  if (bytes.length > end) refuse(`no replay is larger than ${end / 2 ** 20} MiB`);
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    return refuse(`it is not JSON in UTF-8 (${(error as Error).message})`);
  }
}
