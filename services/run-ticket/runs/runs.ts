import { hash as digest } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  accept,
  FIRST_REQUEST,
  playerStream,
  refuse,
  type Answer,
  type Receipts,
  type RunPositions,
  type Submission,
  type Verdict,
} from '#contracts';
import { Verifiers } from '#messaging';
import { Clock, Settings } from '#runtime';
import { CommandHandler } from '../commands/command-handler';
import { Backlog } from '../delivery/backlog';
import { Jobs, toJob } from '../delivery/jobs';
import { runDecider, streamsOfRun, type Submit } from './run-decider';

/** From a submission to its verdict. This gathers what the decider cannot: time, load and replays. */
@Injectable()
export class Runs {
  constructor(
    private readonly handler: CommandHandler,
    private readonly verifiers: Verifiers,
    private readonly jobs: Jobs,
    private readonly backlog: Backlog,
    private readonly settings: Settings,
    private readonly clock: Clock,
  ) {}

  /** Asks a verifier first, so that as a rule the submission and its verdict are one commit. */
  async submit(submission: Submission): Promise<Answer<RunPositions & { receipts?: Receipts }>> {
    const { runId, requestId, player, log, durationMs } = submission;
    const now = this.clock.now();
    const request = { request: FIRST_REQUEST, requestId, log, durationMs, at: now };

    const answer = await this.handler.handle(runDecider, {
      streams: (state) => [...streamsOfRun(state, runId), playerStream(player)],
      command: async (state): Promise<Submit> => {
        const hash = hashOf(submission, state.run?.ticket.playerId);
        const command = { type: 'submit' as const, submission, hash, now, overloaded: false };
        // Only a submission that would be stored is worth a replay.
        const decision = runDecider.decide(state, command);
        if (!decision.ok || decision.value.length === 0) return command;
        const verdict = await this.verifiers.ask(toJob(state.run!, { ...request, hash }));
        const waiting = this.backlog.of(state.run!.ticket.game);
        return { ...command, verdict, overloaded: waiting >= this.settings.maxBacklogFinishes };
      },
      metadata: { requestId },
      now,
    });
    if (!answer.ok) return answer;

    const run = answer.value.state.run!;
    if (run.awaiting && answer.value.events.length > 0) this.jobs.offer(run, log);
    if (run.verdict?.status === 'rejected') return refuse('run_rejected', run.verdict.error);
    return accept({
      position: run.submission!.position,
      latest: run.latest,
      receipts: run.receipts,
    });
  }

  /** Takes the verdict of a job from the queue. */
  judge(verdict: Verdict): Promise<Answer<unknown>> {
    return this.handler.handle(runDecider, {
      streams: (state) => streamsOfRun(state, verdict.runId),
      command: () => ({ type: 'judge' as const, verdict }),
      metadata: {},
      now: this.clock.now(),
    });
  }
}

/** Equal for a submission and its repeats. An account's name is no part of one. */
function hashOf({ name, durationMs, log }: Submission, playerId: string | undefined): string {
  return digest('sha256', `${JSON.stringify(playerId ?? name)} ${durationMs} ${log}`, 'base64url');
}
