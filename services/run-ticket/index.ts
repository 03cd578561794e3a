import { Module } from '@nestjs/common';
import { Database } from '#postgres';
import { Host, startMicroservice, type Start } from '#runtime';
import { AdminQueries } from './admin-queries';
import { Commands } from './commands';
import { Backlog } from './delivery/backlog';
import { Jobs } from './delivery/jobs';
import { Publisher } from './delivery/publisher';
import { Reconciler } from './delivery/reconciler';
import { Reverifier } from './delivery/reverifier';
import { EventLog } from './log/event-log';
import { Executor } from './log/executor';
import { RunLookup } from './run-lookup';
import { RunTicketController } from './run-ticket.controller';

@Module({
  controllers: [RunTicketController],
  providers: [
    Database,
    EventLog,
    Executor,
    Commands,
    RunLookup,
    AdminQueries,
    Publisher,
    Jobs,
    Backlog,
    Reconciler,
    Reverifier,
  ],
})
class RunTicketModule {}

export const start: Start = (settings, substitutes = {}) =>
  startMicroservice(new Host('run-ticket', settings, substitutes), RunTicketModule);
