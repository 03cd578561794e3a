import { RECOVERY_LIMIT_MS } from './kinds/fault';
import type { Breach } from './ledger';
import type { Inflicted } from './siege';
import type { TrialResult } from './trial';

const EXAMPLES = 5;
const LATE = 'answered after 6 s';

/** The figures as text, and whether they keep the promise. Untimed, a recovery need only come. */
export function report(result: TrialResult, isTimed = true): { text: string; passed: boolean } {
  const { faults, ledger, findings, records, aftermath, feed, posts, recoveryMs } = result;
  const breaches = (kind: Breach['kind']): string[] =>
    ledger.breaches.filter((each) => each.kind === kind).map(({ detail }) => detail);
  const checks = Object.entries({
    lost: findings.lost,
    duplicated: findings.duplicated,
    'wrongly scored': findings.wrong,
    unexpected: findings.unexpected,
    misranked: findings.misranked,
    'wrong sums': result.sums,
    'wrong podiums': records.podiums,
    'wrong accounts': records.accounts,
    'acts lost or doubled': records.acts,
    'traces of the erased': records.traces,
    'wrong attempts': aftermath.attempts,
    'finals lost or doubled': aftermath.finals,
    'wrong standings': aftermath.standings,
    'wrong paces': aftermath.paces,
    'wrong copy flags': aftermath.copies,
    'missing deliveries': aftermath.missingDeliveries,
    'false deliveries': aftermath.falseDeliveries,
    'unstable webhook ids': aftermath.unstableIds,
    'wrong in the feed': feed,
    'stale reads': breaches('stale'),
    'reads that went backwards': breaches('backwards'),
    'answered 500': breaches('serverError'),
    [LATE]: breaches('late'),
    'answered wrongly': breaches('badAnswer'),
  });
  const slowestMs = Math.max(recoveryMs ?? Infinity, worstOf(faults));
  const passed =
    checks.every(([name, cases]) => cases.length === 0 || (name === LATE && !isTimed)) &&
    (isTimed ? slowestMs <= RECOVERY_LIMIT_MS : slowestMs < Infinity);

  const runs = [...ledger.runs.values()].filter(({ acknowledged }) => acknowledged);
  const lines = [
    `${row('', 'count')}  worst recovery`,
    faultsRow('faults', faults),
    ...[...new Set(faults.map(({ name }) => name))].sort().map((kind) =>
      faultsRow(
        `  ${kind}`,
        faults.filter(({ name }) => name === kind),
      ),
    ),
    'answers',
    ...Object.keys(ledger.answers)
      .sort()
      .map((answer) => row(`  ${answer}`, ledger.answers[answer])),
    row('acknowledged runs', ledger.acknowledged),
    row('runs with an unknown outcome', ledger.runs.size - ledger.acknowledged),
    row('guest accounts', ledger.guests.length),
    row('acts of moderators', ledger.acts.size),
    row('rounds', ledger.rounds.length),
    row('live runs', runs.filter(({ receipts }) => receipts === 'sound').length),
    row('copies', runs.filter(({ copiedFrom }) => copiedFrom).length),
    row('webhook requests', posts.length),
    row('  failed on purpose', posts.filter(({ accepted }) => !accepted).length),
    ...checks.flatMap(([name, cases]) => [
      row(name, cases.length),
      ...cases.slice(0, EXAMPLES).map((example) => `  ${example}`),
    ]),
    row('last heal to complete boards', seconds(recoveryMs ?? Infinity)),
    (passed ? 'PASSED' : 'FAILED') + (isTimed ? '' : ', without the time limits,'),
  ];
  return { text: lines.join('\n'), passed };
}

function worstOf(faults: Inflicted[]): number {
  return faults.reduce((worst, { recoveryMs }) => Math.max(worst, recoveryMs), 0);
}

function faultsRow(label: string, faults: Inflicted[]): string {
  return row(label, faults.length) + seconds(worstOf(faults)).padStart(16);
}

function seconds(ms: number): string {
  return ms === Infinity ? 'never' : `${(ms / 1000).toFixed(1)} s`;
}

function row(label: string, value: number | string): string {
  return label.padEnd(36) + value.toLocaleString('en').padStart(9);
}
