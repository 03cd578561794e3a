#!/usr/bin/env node
import './check-node';
import { Command } from 'commander';
import { addAccountCommands } from './account';
import { addAdminCommands } from './admin';
import { addBackupCommands } from './backups';
import { addBoardCommands } from './boards';
import { addAuditCommand } from './competitions/audit';
import { addCompetitionsCommand } from './competitions/listing';
import { EXIT_CODES_HELP, reportFailure } from './failure';
import { addCheckGameCommand } from './games/check-game';
import { addNewGameCommand } from './games/new-game';
import { addVerifyCommands } from './games/verify';
import { addPlayCommands } from './play';
import { addServerCommands } from './server';

// eslint-disable-next-line @typescript-eslint/no-require-imports -- an import would copy it to dist/
const { version } = require('#package') as { version: string };

const program: Command = new Command('replayboard')
  .description('Game leaderboards that replay every run and rank their own result.')
  .version(version)
  .option('--json', 'print results and errors as JSON')
  .option('--url <url>', 'the server (default: REPLAYBOARD_URL, or else HOST and PORT)')
  .configureHelp({ showGlobalOptions: true })
  .addHelpText('after', EXIT_CODES_HELP)
  .configureOutput({
    outputError(text, write) {
      const error = text.replace(/^error: /, '').trim();
      write(program.opts().json ? `${JSON.stringify({ code: 'bad_input', error })}\n` : text);
    },
  })
  .exitOverride();

addServerCommands(program);
addBackupCommands(program);
addPlayCommands(program);
addBoardCommands(program);
addCompetitionsCommand(program);
addAuditCommand(program);
addAccountCommands(program);
addNewGameCommand(program);
addCheckGameCommand(program);
addVerifyCommands(program);
addAdminCommands(program);

program.parseAsync().catch((error: unknown) => {
  process.exitCode = reportFailure(error, program.opts().json === true);
});
