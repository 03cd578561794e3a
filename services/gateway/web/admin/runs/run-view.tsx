import type { VNode } from 'preact';
import type { AdminClient, AdminRunDetail, LoggedEvent } from '#client';
import { runUrl } from '../../shell/links';
import { offer } from '../acts/dialog';
import { playerButtons } from '../acts/player-acts';
import { reverify, ruleOn, rulingOn } from '../acts/run-acts';
import { eventName, gistOf } from '../history/event-labels';
import {
  flagsOf,
  gameOf,
  isWithheld,
  NO_REPLAY,
  paceOf,
  playerLink,
  runLink,
  scoreOf,
  statusOf,
} from '../labels';
import { admin } from '../session';
import { Download } from '../ui/download';
import { Actions, Facts, Note, Panel } from '../ui/layout';
import { link, moment, shortId, usersText } from '../ui/text';
import { Loaded, useRead, type Read } from '../ui/reads';

const ERROR_TITLES: Partial<Record<AdminRunDetail['status'], string>> = {
  rejected: 'Why the game rejected it',
  verified: 'Its last re-verification failed, so its score stands',
};

export const useRun = (id: string): Read<AdminRunDetail> =>
  useRead(['run', id], () => admin().run(id));

export const RunView = ({ id }: { id: string }): VNode => (
  <>
    <code class="muted">{id}</code>
    <Loaded read={useRun(id)}>{(run) => <Detail run={run} />}</Loaded>
  </>
);

function Detail({ run }: { run: AdminRunDetail }): VNode {
  const { runId, status, error, stack } = run;
  const isUnused = status === 'open' || status === 'expired';
  const hasReplay = !isUnused && !isWithheld(run) && !run.logPruned;
  const facts = {
    Player: playerLink(run),
    Game: gameOf(run),
    'Rules version': run.rulesVersion,
    Score: scoreOf(run),
    Status: statusOf(run),
    Flags: flagsOf(run),
    Pace: paceOf(run),
    'Copied from': run.copiedFrom && runLink(run.copiedFrom),
    [isUnused ? 'Opened' : 'Submitted']: moment(run.createdAt),
    Ruling: rulingOn(run),
  };
  const acts = (
    <Actions>
      {/* In this tab, since only it holds the token that a withdrawn run's replay needs. */}
      {hasReplay && run.score !== null && link(runUrl(runId), 'Watch replay', 'button primary')}
      {!run.logPruned && offer(reverify(runId))}
      {offer(ruleOn(status === 'disqualified' ? 'reinstate' : 'disqualify', runId))}
      {run.approved && offer(ruleOn('unapprove', runId))}
      {playerButtons(run)}
    </Actions>
  );
  return (
    <>
      <Panel title="Summary">
        <Facts of={facts} />
        {run.logPruned && <Note>{NO_REPLAY}</Note>}
        {isUnused ? <Note>Nothing has been submitted on this ticket.</Note> : acts}
      </Panel>
      {error !== undefined && (
        <Panel title={ERROR_TITLES[status] ?? 'The engine’s error'}>
          <p class="bad">{usersText(error)}</p>
          {stack && <pre tabIndex={0}>{stack}</pre>}
        </Panel>
      )}
      {hasReplay && <Reproduction runId={runId} />}
      <Panel title="Events">
        <ol class="events">{run.events.map(eventItem)}</ol>
      </Panel>
    </>
  );
}

function Reproduction({ runId }: { runId: string }): VNode {
  const file = `replay-${shortId(runId)}.json`;
  async function* replay(client: AdminClient): AsyncGenerator<string> {
    yield JSON.stringify(await client.replay(runId), null, 2);
  }
  return (
    <Panel title="Reproduce it">
      <Note>
        Download the replay and run this beside it. For a game of your own, set{' '}
        <code>GAME_MODULES</code> as on the server.
      </Note>
      <pre tabIndex={0}>npx replayboard verify {file}</pre>
      <Download label="Download replay" file={file} start={replay} />
    </Panel>
  );
}

const eventItem = (event: LoggedEvent): VNode => (
  <li key={event.position}>
    <h3>{eventName(event.type)}</h3>
    <p>{gistOf(event)}</p>
    <details>
      <summary>
        {event.type} at position {event.position}, {moment(event.at)}
      </summary>
      <pre tabIndex={0}>{JSON.stringify(event.data, null, 2)}</pre>
    </details>
  </li>
);
