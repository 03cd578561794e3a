import type { Overview, Readiness } from '#client';
import { el } from '../../shell/dom';
import { button } from '../ui/forms';
import { countOf } from '../ui/layout';
import type { RollCall } from './roll-call';

/** A verdict takes milliseconds, so a run that has waited this long is stuck or far back. */
const LONG_WAIT_MS = 15_000;

const SERVICES = [
  ['run-ticket', 'run-ticket is down: tickets, finishes and moderation are refused.'],
  ['leaderboard', 'The leaderboard is down: boards and search are unavailable.'],
] as const;

export const warning = (text: string, control?: HTMLElement): HTMLElement =>
  el('div', { class: 'problem' }, el('p', {}, text), control);

/** Names what is at fault, and not the parts that only wait for it. */
export function troublesIn(
  overview: Overview,
  { parts, reasons }: Readiness,
  rollCall: RollCall,
): HTMLElement[] {
  if (parts.nats === 'down') return [warning('NATS is down, so no service can be reached.')];
  return [
    parts.postgres === 'down' &&
      warning('Postgres is down or hung, so no run can be stored and nothing can be moderated.'),
    ...SERVICES.map(
      ([part, effect]) =>
        parts[part] === 'down' &&
        warning(reasons?.[part] ? `${effect} (${reasons[part]})` : effect),
    ),
    ...verifierTroubles(overview, rollCall),
  ].filter((trouble) => trouble !== false);
}

/** No figure here changes by the second, or a screen reader would never stop reading it out. */
function verifierTroubles({ backlog }: Overview, rollCall: RollCall): (HTMLElement | false)[] {
  if (rollCall.noneAnswers) {
    const effect = backlog?.pending
      ? 'runs are waiting for their verdicts'
      : 'new runs will have to wait';
    return [warning(`No verifier is answering, and ${effect}.`)];
  }
  const { lost } = rollCall;
  return [
    lost.length > 0 &&
      warning(
        `${countOf(lost.length, 'verifier')} stopped answering: ${lost.join(', ')}.`,
        button('Dismiss', () => rollCall.forgetLost()),
      ),
    (backlog?.oldestPending?.ageMs ?? 0) > LONG_WAIT_MS &&
      warning(
        'Runs are waiting long. The verifiers are behind, or none has their game and rules version.',
        el('a', { href: '#runs?status=pending' }, 'Pending runs'),
      ),
  ];
}
