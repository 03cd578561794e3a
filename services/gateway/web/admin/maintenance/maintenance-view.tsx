import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { AdminClient } from '#client';
import type { Query } from '../addresses';
import { GamePicker } from '../games/game-picker';
import { Download } from '../ui/download';
import { Field, Select } from '../ui/forms';
import { Note, Panel } from '../ui/layout';
import { DiskPanel } from './disk';
import { CheckPanel, RebuildPanel, ReverificationPanel } from './jobs';

const ROWS = { run: 'Every run', player: 'Players’ best' };
const WINDOWS = { all: 'All time', day: 'Day', week: 'Week', month: 'Month' };
const PERIOD_EXAMPLES: Query = { day: '2026-12-25', week: '2026-W52', month: '2026-12' };

async function* logLines(client: AdminClient, query: Query): AsyncGenerator<string> {
  for await (const event of client.exportEvents(query)) yield `${JSON.stringify(event)}\n`;
}

export const MaintenanceView = (): VNode => (
  <>
    <div class="columns">
      <RebuildPanel />
      <ReverificationPanel />
    </div>
    <CheckPanel />
    <DiskPanel />
    <div class="columns">
      <BoardExport />
      <Panel title="Export the log">
        <Note>
          One event a line. The browser holds the file until it is whole, so export a long log with
          the <code>replayboard</code> command.
        </Note>
        <Download label="Download NDJSON" start={logLines}>
          <Field label="After position" name="after" type="number" min={0} defaultValue="0" />
        </Download>
      </Panel>
    </div>
  </>
);

function BoardExport(): VNode {
  const [span, setSpan] = useState('all');
  return (
    <Panel title="Export a board" note="Every row, best first. With no period, the current one.">
      <Download label="Download CSV" start={(client, query) => client.exportBoard(query)}>
        <GamePicker />
        <Field
          label="Rules version"
          name="rulesVersion"
          type="number"
          min={1}
          placeholder="Current"
        />
        <Select label="Rows" name="per" choices={ROWS} />
        <Select
          label="Window"
          name="window"
          choices={WINDOWS}
          onChange={({ value }) => setSpan(value)}
        />
        <Field
          key={span}
          label="Period"
          name="period"
          disabled={span === 'all'}
          placeholder={PERIOD_EXAMPLES[span]}
        />
      </Download>
    </Panel>
  );
}
