import { Controller } from '@nestjs/common';
import type { BodyOf, LoggedEvent, ReplyOf } from '#contracts';
import { Answers, type Printed } from '#messaging';
import { Database } from '#postgres';
import { AdminQueries } from './admin-queries';
import { Commands } from './commands';
import { Backlog } from './delivery/backlog';
import { Reverifier } from './delivery/reverifier';
import { EventLog } from './log/event-log';
import { RunLookup } from './run-lookup';

@Controller()
export class RunTicketController {
  constructor(
    private readonly commands: Commands,
    private readonly lookup: RunLookup,
    private readonly admin: AdminQueries,
    private readonly log: EventLog,
    private readonly backlog: Backlog,
    private readonly reverifier: Reverifier,
    private readonly database: Database,
  ) {}

  @Answers('run-ticket.open')
  open(tickets: BodyOf<'run-ticket.open'>): Promise<ReplyOf<'run-ticket.open'>> {
    return Promise.all(tickets.map(({ game }) => this.commands.open(game)));
  }

  @Answers('run-ticket.submit')
  submit(submissions: BodyOf<'run-ticket.submit'>): Promise<ReplyOf<'run-ticket.submit'>> {
    return Promise.all(submissions.map((submission) => this.commands.submit(submission)));
  }

  @Answers('run-ticket.verdicts')
  verdicts(verdicts: BodyOf<'run-ticket.verdicts'>): Promise<ReplyOf<'run-ticket.verdicts'>> {
    return this.commands.record(verdicts);
  }

  @Answers('run-ticket.moderate')
  moderate(command: BodyOf<'run-ticket.moderate'>): Promise<ReplyOf<'run-ticket.moderate'>> {
    return this.commands.moderate(command);
  }

  @Answers('run-ticket.runs')
  runs(runIds: BodyOf<'run-ticket.runs'>): Promise<ReplyOf<'run-ticket.runs'>> {
    return this.lookup.facts(runIds);
  }

  @Answers('run-ticket.replay')
  replay({ runId, moderator }: BodyOf<'run-ticket.replay'>): Promise<ReplyOf<'run-ticket.replay'>> {
    return this.lookup.replay(runId, moderator);
  }

  @Answers('run-ticket.events')
  events({
    after,
    limit,
    logs,
  }: BodyOf<'run-ticket.events'>): Promise<LoggedEvent[] | Printed<LoggedEvent[]>> {
    return logs ? this.log.readPage(after, limit) : this.log.printPage(after, limit);
  }

  @Answers('run-ticket.detail')
  detail({ runId }: BodyOf<'run-ticket.detail'>): Promise<ReplyOf<'run-ticket.detail'>> {
    return this.admin.detail(runId);
  }

  @Answers('run-ticket.history')
  history(page: BodyOf<'run-ticket.history'>): Promise<ReplyOf<'run-ticket.history'>> {
    return this.admin.history(page);
  }

  @Answers('run-ticket.unused')
  unused(search: BodyOf<'run-ticket.unused'>): Promise<ReplyOf<'run-ticket.unused'>> {
    return this.admin.unused(search);
  }

  @Answers('run-ticket.overview')
  async overview(): Promise<ReplyOf<'run-ticket.overview'>> {
    return {
      backlog: await this.backlog.refresh(),
      head: await this.log.head(),
      reverifications: await this.reverifier.latest(),
    };
  }

  @Answers('run-ticket.ping')
  async ping(): Promise<ReplyOf<'run-ticket.ping'>> {
    return { postgres: await this.database.isUp() };
  }
}
