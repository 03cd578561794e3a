import { hash as digest, randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  accept,
  gameStream,
  playerStream,
  refuse,
  runStream,
  type Answer,
  type Moderated,
  type ModerationCommand,
  type Stored,
  type Submission,
  type Ticket,
  type Verdict,
} from '#contracts';
import { findGame } from '#games';
import { Host } from '#runtime';
import { Backlog } from './delivery/backlog';
import { decide, type RunCommand } from './domain/decide-run';
import { decidePlayer, isBanned } from './domain/player';
import { runFrom } from './domain/run';
import { Executor, type Executed } from './log/executor';

/** Everything that writes. It gathers what the pure deciders cannot: time, ids, seeds and load. */
@Injectable()
export class Commands {
  constructor(
    private readonly host: Host,
    private readonly executor: Executor,
    private readonly backlog: Backlog,
  ) {}

  async open(slug: string): Promise<Answer<Ticket>> {
    const { settings } = this.host;
    const game = findGame(slug);
    if (!game) return refuse('not_found', `There is no game called ${slug}.`);
    if (this.backlog.latest.pending >= settings.maxBacklogTickets) {
      return refuse(
        'unavailable',
        `The backlog of runs to verify is at its limit of ${settings.maxBacklogTickets}.`,
      );
    }

    const now = this.host.now();
    const expiresAt = new Date(now + (settings.ticketTtlMs ?? game.ticketTtlMs)).toISOString();
    const ticket = {
      game: slug,
      rulesVersion: game.rulesVersion,
      seed: this.host.newSeed(),
      expiresAt,
    };
    const answer = await this.onRun(randomUUID(), { type: 'open', ticket }, now);
    return answer.ok ? accept(runFrom(answer.value.history)!.ticket) : answer;
  }

  async submit(submission: Submission): Promise<Answer<Stored>> {
    const { runId, name, player, log, durationMs } = submission;
    const hash = digest('sha256', `${JSON.stringify(name)} ${durationMs} ${log}`, 'base64url');
    const now = this.host.now();
    const overloaded = this.backlog.latest.pending >= this.host.settings.maxBacklogFinishes;

    const answer = await this.executor.execute({
      stream: runStream(runId),
      // A ban that commits just after this read is no harm: boards apply bans in log order.
      alongside: playerStream(player),
      now,
      bytes: log.length,
      decide: (history, playerHistory) =>
        decide(runFrom(history), {
          type: 'submit',
          submission,
          hash,
          now,
          overloaded,
          banned: isBanned(playerHistory),
        }),
    });
    if (!answer.ok) return answer;
    const run = runFrom(answer.value.history)!;
    return accept({ position: run.submission!.position, latest: run.latest });
  }

  async record(verdicts: Verdict[]): Promise<null> {
    await Promise.all(
      verdicts.map((verdict) => this.onRun(verdict.runId, { type: 'judge', verdict })),
    );
    return null;
  }

  async moderate(command: ModerationCommand): Promise<Answer<Moderated>> {
    const answer = await this.route(command);
    if (!answer.ok) return answer;
    const { changed, history } = answer.value;
    return accept({ changed, position: history.at(-1)?.position ?? 0 });
  }

  onRun(runId: string, command: RunCommand, now = this.host.now()): Promise<Answer<Executed>> {
    return this.executor.execute({
      stream: runStream(runId),
      isNew: command.type === 'open',
      now,
      decide: (history) => decide(runFrom(history), command),
    });
  }

  private route(command: ModerationCommand): Promise<Answer<Executed>> {
    const { actor, reason, requestId } = command;
    const now = this.host.now();
    switch (command.action) {
      case 'ban':
      case 'unban':
        return this.executor.execute({
          stream: playerStream(command.player),
          now,
          decide: (history) => decidePlayer(isBanned(history), command),
        });
      case 'reverify-game':
        return this.executor.execute({
          stream: gameStream(command.game),
          now,
          decide: () =>
            accept({
              type: 'GameReverificationRequested',
              data: { v: 1, actor, reason, game: command.game },
            }),
        });
      default:
        return this.onRun(command.runId, { type: command.action, actor, reason, requestId });
    }
  }
}
