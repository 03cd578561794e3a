import { Controller } from '@nestjs/common';
import type { BodyOf, ReplyOf } from '#contracts';
import { Answers } from '#messaging';
import { Log } from '#runtime';
import { Runs } from '../commands/runs';
import { Tickets } from '../commands/tickets';
import { RunLookup } from '../queries/run-lookup';
import { eachByItself } from './each-by-itself';

@Controller()
export class RunsController {
  constructor(
    private readonly tickets: Tickets,
    private readonly runs: Runs,
    private readonly lookup: RunLookup,
    private readonly log: Log,
  ) {}

  @Answers('run-ticket.open')
  open(openings: BodyOf<'run-ticket.open'>): Promise<ReplyOf<'run-ticket.open'>> {
    return eachByItself(openings, this.log, (opening) => this.tickets.open(opening));
  }

  @Answers('run-ticket.submit')
  submit(submissions: BodyOf<'run-ticket.submit'>): Promise<ReplyOf<'run-ticket.submit'>> {
    return eachByItself(submissions, this.log, (submission) => this.runs.submit(submission));
  }

  @Answers('run-ticket.verdicts')
  async verdicts(verdicts: BodyOf<'run-ticket.verdicts'>): Promise<null> {
    await eachByItself(verdicts, this.log, (verdict) => this.runs.judge(verdict));
    return null;
  }

  @Answers('run-ticket.runs')
  facts(runIds: BodyOf<'run-ticket.runs'>): Promise<ReplyOf<'run-ticket.runs'>> {
    return eachByItself(runIds, this.log, (runId) => this.lookup.facts(runId));
  }

  @Answers('run-ticket.params')
  params(runIds: BodyOf<'run-ticket.params'>): Promise<ReplyOf<'run-ticket.params'>> {
    return Promise.all(runIds.map((runId) => this.lookup.params(runId)));
  }

  @Answers('run-ticket.replay')
  replay({ runId, ...asker }: BodyOf<'run-ticket.replay'>): Promise<ReplyOf<'run-ticket.replay'>> {
    return this.lookup.replay(runId, asker);
  }
}
