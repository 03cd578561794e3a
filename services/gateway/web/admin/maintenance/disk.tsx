import type { VNode } from 'preact';
import type { DiskUsage, Pruned } from '#client';
import { formatBytes, PRUNE_LIMITS } from '#contracts';
import { formatCount } from '../../shell/format';
import { admin, may } from '../session';
import { update, type Act } from '../state';
import { Field, Form } from '../ui/forms';
import { Controls, Facts, Panel } from '../ui/layout';
import { Loaded, useRead } from '../ui/reads';
import { Table, type Columns } from '../ui/table';

type Part = { part: string; bytes: number; bytesPerDay: number };

const COLUMNS: Columns<Part> = {
  Part: ({ part }) => part,
  Size: ({ bytes }) => formatBytes(bytes),
  'Grows a day by': ({ bytesPerDay }) => formatBytes(bytesPerDay),
};

const extentOf = ({ pruned, bytes }: Pruned): string =>
  `${formatCount(pruned, 'input log')}, of ${formatBytes(bytes)}`;

const prune = (olderThanDays: number, keepTop: number): Act => ({
  verb: 'Prune',
  subject: `input logs older than ${formatCount(olderThanDays, 'day')}`,
  consequence:
    'Those runs keep their scores, and can never be watched or re-verified again. Each player’s best keeps its log, as do entries in competitions and runs that are pending, failed, disqualified or a banned player’s.',
  acknowledgement: 'I know that this cannot be undone',
  role: 'owner',
  danger: true,
  noReason: true,
  reach: async () =>
    `This deletes ${extentOf(await admin().disk.prune({ olderThanDays, keepTop, dryRun: true }))}.`,
  send: async (_, options) =>
    `Pruned ${extentOf(await admin().disk.prune({ olderThanDays, keepTop }, options))}.`,
});

export function DiskPanel(): VNode {
  const read = useRead(['disk'], () => admin().disk.usage(), { everyMs: 30_000 });
  const number = { type: 'number', min: 0, required: true } as const;
  return (
    <Panel
      title="Disk"
      note="Growth is an estimate from the last week. Pruning makes room for new logs, and shrinks no file."
    >
      <Loaded read={read}>{(usage) => <Usage {...usage} />}</Loaded>
      {may('owner') && (
        <Form submit={({ days, top }) => update({ asking: prune(Number(days), Number(top)) })}>
          <Controls>
            <Field label="Older than, in days" name="days" defaultValue="30" {...number} />
            <Field
              label="Keep each board’s top"
              name="top"
              defaultValue={`${PRUNE_LIMITS.usualKeepTop}`}
              {...number}
            />
            <button>Prune logs</button>
          </Controls>
        </Form>
      )}
    </Panel>
  );
}

function Usage({ parts, freeBytes, retentionDays }: DiskUsage): VNode {
  const [bytes, bytesPerDay] = (['bytes', 'bytesPerDay'] as const).map((field) =>
    parts.reduce((sum, part) => sum + part[field], 0),
  );
  const facts = {
    'Free in DATA_DIR': freeBytes !== null && formatBytes(freeBytes),
    'Enough for':
      freeBytes !== null &&
      bytesPerDay > 0 &&
      formatCount(Math.floor(freeBytes / bytesPerDay), 'day'),
    'Input logs are kept': retentionDays
      ? `for ${formatCount(retentionDays, 'day')}`
      : 'until they are pruned',
  };
  return (
    <>
      <Table columns={COLUMNS} items={[...parts, { part: 'all', bytes, bytesPerDay }]} by="part" />
      <Facts of={facts} />
    </>
  );
}
