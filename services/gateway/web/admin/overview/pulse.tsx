/** The overview is read for as long as someone is signed in, and a banner says what is down. */
import type { VNode } from 'preact';
import type { Overview, Readiness } from '#client';
import { formatCount } from '../../shell/format';
import { queries } from '../../shell/queries';
import { api, explain } from '../session';
import { Button } from '../ui/forms';
import type { Children } from '../ui/layout';
import { link } from '../ui/text';
import { useRead, type Read } from '../ui/reads';
import { RollCall } from './roll-call';

export const SHOWN_MS = 120_000;
/** A verdict takes milliseconds, so a run that has waited this long is stuck or far back. */
const LONG_WAIT_MS = 15_000;
const SERVICES = [
  ['run-ticket', 'run-ticket is down: tickets, finishes and moderation are refused.'],
  ['leaderboard', 'The leaderboard is down: boards and search are unavailable.'],
] as const;

export interface Pulse extends Overview {
  readiness: Readiness;
  rollCall: RollCall;
  /** The server keeps no history of the backlog, so this is what the tab has seen of it. */
  backlogs: { at: string; pending: number | null }[];
}

async function beat(): Promise<Pulse> {
  const [overview, readiness] = await Promise.all([api().admin.overview(), api().ready()]);
  const { rollCall = new RollCall(), backlogs = [] } = queries.getQueryData<Pulse>(['pulse']) ?? {};
  rollCall.take(overview.verifiers.map(({ id }) => id));
  const kept = backlogs.filter(({ at }) => Date.parse(at) >= Date.parse(overview.at) - SHOWN_MS);
  const latest = { at: overview.at, pending: overview.backlog?.pending ?? null };
  return { ...overview, readiness, rollCall, backlogs: [...kept, latest] };
}

export const usePulse = (): Read<Pulse> => useRead(['pulse'], beat, { everyMs: 1000 });

const warning = (text: string, control?: Children): VNode => (
  <div class="problem">
    <p>{text}</p>
    {control}
  </div>
);

export function Troubles(): VNode {
  const { data, error } = usePulse();
  return (
    <div id="trouble" role="alert" class={error ? 'stale' : ''}>
      {error
        ? warning(`${explain(error)} Trying again; the figures are out of date.`)
        : data && troublesIn(data)}
    </div>
  );
}

/** Names what is at fault, and not the parts that only wait for it. */
function troublesIn(pulse: Pulse): Children {
  const { parts, reasons } = pulse.readiness;
  if (parts.nats === 'down') return warning('NATS is down, so no service can be reached.');
  return [
    parts.postgres === 'down' &&
      warning('Postgres is down or hung, so no run can be stored and nothing can be moderated.'),
    SERVICES.filter(([part]) => parts[part] === 'down').map(([part, effect]) =>
      warning(reasons?.[part] ? `${effect} (${reasons[part]})` : effect),
    ),
    verifierTroubles(pulse),
  ];
}

/** No figure here changes by the second, or a screen reader would never stop reading it out. */
function verifierTroubles({ backlog, rollCall }: Pulse): Children {
  const effect = backlog?.pending
    ? 'runs are waiting for their verdicts'
    : 'new runs will have to wait';
  if (rollCall.noneAnswers) return warning(`No verifier is answering, and ${effect}.`);
  const { lost } = rollCall;
  return [
    lost.length > 0 &&
      warning(
        `${formatCount(lost.length, 'verifier')} stopped answering: ${lost.join(', ')}.`,
        <Button label="Dismiss" onClick={() => rollCall.forgetLost()} />,
      ),
    (backlog?.oldestPending?.ageMs ?? 0) > LONG_WAIT_MS &&
      warning(
        'Runs are waiting long. The verifiers are behind, or none has their game and rules version.',
        link('#runs?status=pending', 'Pending runs'),
      ),
  ];
}
