import { CommanderError } from 'commander';
import { ReplayboardError } from '#client';
import { SettingError } from '../../libs/runtime/setting-values';
import { StartError } from '../stack/start-error';
import { printable } from './output';

export const EXIT = {
  mismatch: 1,
  bad_input: 2,
  refused: 3,
  unreachable: 4,
  outcome_unknown: 4,
  failed: 70,
  bad_setting: 78,
} as const;

export const EXIT_CODES_HELP = `
Exit codes:
  0   done
  1   a replay does not give the score that it claims, or a game, a round or a board fails a check
  2   a bad argument or file
  3   the server refused
  4   the server is out of reach or busy, or an act's outcome is unknown; try again
  70  something else failed
  78  a bad setting, or a port in use`;

/** A failure that one line explains. */
export class Failure extends Error {
  constructor(
    readonly code: keyof typeof EXIT,
    message: string,
  ) {
    super(message);
  }
}

/** Prints the cause and gives the exit code. Only a bug gets a stack trace. */
export function reportFailure(error: unknown, json: boolean): number {
  // Commander has printed its own line, or the help.
  if (error instanceof CommanderError) return error.exitCode && EXIT.bad_input;
  const kind = kindOf(error);
  if (!kind) {
    console.error(error);
    return EXIT.failed;
  }
  const { message } = error as Error;
  const code = error instanceof ReplayboardError ? error.code : kind;
  // A server that would not start is reported with the last lines of its log.
  const text = error instanceof StartError ? message : printable(message);
  console.error(json ? JSON.stringify({ code, error: message }) : text);
  return EXIT[kind];
}

function kindOf(error: unknown): keyof typeof EXIT | undefined {
  if (error instanceof Failure) return error.code;
  if (error instanceof SettingError) return 'bad_setting';
  if (error instanceof StartError) return 'failed';
  if (!(error instanceof ReplayboardError)) return undefined;
  return error.retryable || error.code === 'bad_response' ? 'unreachable' : 'refused';
}
