import {
  paceOf,
  runStream,
  type Finding,
  type Pace,
  type SubmissionRef,
  type Verdict,
} from '#contracts';
import type { NewEvent } from '../decider';
import type { Round } from '../round/round';
import { flagsOf, lastScoreOtherThan, scoreOf, type Run } from './run';

/** What a verifier found, with all that a projection needs to rank it and nothing left to look up. */
export function verdictEvent(
  run: Run,
  round: Round,
  submission: SubmissionRef,
  verdict: Verdict,
): NewEvent {
  const { request, verifier, finding, replayMs } = verdict;
  const stream = runStream(run.ticket.runId);
  const score = 'outcome' in finding ? finding.outcome.score : undefined;
  const previousScore = lastScoreOtherThan(run, score);
  const changedBy = changes(run, finding) ? run.awaiting?.partOf : undefined;
  const data = { request, submission, previousScore, changedBy, verifier, replayMs };

  if ('error' in finding) {
    // A crash or a time-out says nothing about the play.
    const kept = (run.verdict && run.verdict.status !== 'failed') || undefined;
    return { stream, type: 'RunFailed', data: { v: 2, ...data, ...finding, kept } };
  }
  if ('rejected' in finding) {
    return { stream, type: 'RunRejected', data: { v: 1, ...data, error: finding.rejected } };
  }
  const desync = run.expectedScore !== undefined && run.expectedScore !== score;
  const flags = [
    ...finding.flags,
    ...(desync ? ['desync'] : []),
    ...(run.copiedFrom ? ['copied'] : []),
  ];
  const timing = run.receipts === 'signed' ? (finding.timing ?? 'unsupported') : run.receipts;
  const paced = timing && paceOf(timing, flags);
  const recovered = (run.verdict && run.scores.length === 0) || undefined;
  const unplaced = whyUnplaced(run, round, paced?.pace);
  const endsApproval = (run.approved && isNews(run, finding.outcome.score, flags)) || undefined;
  return {
    stream,
    type: 'RunVerified',
    data: { v: 2, ...data, ...finding.outcome, flags, ...paced, recovered, unplaced, endsApproval },
  };
}

/** An admin can make a round final while an entry still waits. That entry then never joins it. */
function whyUnplaced(
  run: Run,
  round: Round,
  pace: Pace | undefined,
): 'late' | 'not-live' | undefined {
  const [final] = round.standings;
  const missedFinal = final && run.scores.length === 0 && (run.judgedAt ?? Infinity) > final.asOf;
  if (run.late || missedFinal) return 'late';
  return round.opened?.pace === 'live' && pace !== 'live' ? 'not-live' : undefined;
}

function isNews(run: Run, score: number, flags: string[]): boolean {
  const known = flagsOf(run);
  return score !== scoreOf(run) || flags.some((flag) => !known.includes(flag));
}

function changes(run: Run, finding: Finding): boolean {
  if ('outcome' in finding) return finding.outcome.score !== scoreOf(run);
  // A run that fails again is news too: the engine has not been mended.
  return 'error' in finding || run.verdict?.status !== 'rejected';
}
