import type { Command } from 'commander';
import { addWebhookCommands } from '../webhooks';
import { addSummedBoardCommands } from './boards';
import { addCheckCommand } from './check';
import { addCompetitionCommands } from './competitions';
import { addDiskCommands } from './disk';
import { addErasureCommands } from './erasures';
import { addExportCommands } from './exports';
import { addFeedCommand } from './feed';
import { addLookupCommands } from './lookups';
import { addMaintenanceCommands } from './maintenance';
import { addModeCommands, addTicketCommand } from './modes';
import { addNameCommands } from './names';
import { addPlayerCommands } from './players';
import { addReviewCommands } from './review';
import { addRunCommands } from './runs';
import { addStatsCommand } from './stats';

export function addAdminCommands(program: Command): void {
  const admin = program
    .command('admin')
    .description('watch and moderate a server, with ADMIN_TOKEN or the token in DATA_DIR');
  addLookupCommands(admin);
  addStatsCommand(admin);
  addRunCommands(admin);
  addReviewCommands(admin);
  addCompetitionCommands(admin);
  addModeCommands(admin);
  addTicketCommand(admin);
  addSummedBoardCommands(admin);
  addPlayerCommands(admin);
  addNameCommands(admin);
  addErasureCommands(admin);
  addWebhookCommands(admin);
  addMaintenanceCommands(admin);
  addCheckCommand(admin);
  addDiskCommands(admin);
  addExportCommands(admin);
  addFeedCommand(admin);
}
