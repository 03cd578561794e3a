import { Controller } from '@nestjs/common';
import { runStream, type BodyOf, type ReplyOf } from '#contracts';
import { moderationDecider } from '#domain';
import { CommandHandler } from '#event-store';
import { Answers } from '#messaging';
import { QueryDatabase } from '#postgres';
import { Clock, Settings } from '#runtime';
import { databaseParts, diskOf } from '../health/disk-usage';
import { Archive } from '../log/archive';
import { Pruner } from '../processes/pruner';

@Controller()
export class DiskController {
  constructor(
    private readonly pruner: Pruner,
    private readonly handler: CommandHandler,
    private readonly archive: Archive,
    private readonly database: QueryDatabase,
    private readonly clock: Clock,
    private readonly settings: Settings,
  ) {}

  @Answers('run-ticket.prune')
  prune({ actor, ...act }: BodyOf<'run-ticket.prune'>): Promise<ReplyOf<'run-ticket.prune'>> {
    return this.pruner.prune(act, actor);
  }

  @Answers('run-ticket.pruned')
  async pruned(runIds: string[]): Promise<string[]> {
    const { state } = await this.handler.load(moderationDecider, () => runIds.map(runStream));
    const positions = runIds.map((id) => state.runs.get(runStream(id))?.submission?.position ?? 0);
    const gone = await this.archive.withoutLogs(positions);
    return runIds.filter((_, index) => gone.has(positions[index]));
  }

  @Answers('run-ticket.disk')
  async usage(): Promise<ReplyOf<'run-ticket.disk'>> {
    const { dataDir, logRetentionDays } = this.settings;
    return {
      parts: await databaseParts(this.database, this.clock.now()),
      freeBytes: (await diskOf(dataDir))?.free ?? null,
      retentionDays: logRetentionDays ?? null,
    };
  }
}
