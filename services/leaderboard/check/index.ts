import { Module } from '@nestjs/common';
import { CatalogueModule } from '#catalogue';
import { LogReader } from '#event-store';
import { Database } from '#postgres';
import { ChecksController } from './checks.controller';
import { PodiumTable } from './podium-table';
import { Sampler } from './sampler';
import { ServedBoards } from './served-boards';
import { SortedLog } from './sorted-log';
import { SumCheck } from './sum-check';
import { SummedLog } from './summed-log';

/**
 * Compares what this replica serves with a plain SQL sort of the log: all of it when an admin asks,
 * and samples all the time. It has a pool of its own, so that no board read waits behind a sort.
 */
@Module({
  imports: [CatalogueModule],
  controllers: [ChecksController],
  providers: [
    Database,
    LogReader,
    SortedLog,
    ServedBoards,
    PodiumTable,
    Sampler,
    SummedLog,
    SumCheck,
  ],
})
export class CheckModule {}
