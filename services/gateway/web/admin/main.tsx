import type { FunctionComponent, VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { byId } from '../shell/dom';
import { siteUrl } from '../shell/links';
import { mount } from '../shell/queries';
import { ActDialog } from './acts/dialog';
import { UnsettledActs } from './acts/outcomes';
import { here } from './addresses';
import { BoardsView } from './boards/boards-view';
import { CompetitionView } from './competitions/competition-view';
import { CompetitionsView } from './competitions/competitions-view';
import { WithGames } from './games/game-picker';
import { GamesView } from './games/games-view';
import { BulkView, HistoryView } from './history/history-view';
import { MaintenanceView } from './maintenance/maintenance-view';
import { NamesView } from './names/names-view';
import { OverviewView } from './overview/overview-view';
import { Troubles } from './overview/pulse';
import { PlayersView } from './players/players-view';
import { ReviewView } from './review/review-view';
import { RunView } from './runs/run-view';
import { RunsView } from './runs/runs-view';
import { identity, isSignedIn, refreshIdentity, signIn, signOut } from './session';
import { changes, state, update } from './state';
import { StatsView } from './stats/stats-view';
import { Button, Field, Form, Problem } from './ui/forms';
import { Badge, Note } from './ui/layout';
import { WebhooksView, WebhookView } from './webhooks/webhooks-view';

/** A section's title and view, and those of one of its items. */
type Section = [string, FunctionComponent, string?, FunctionComponent<{ id: string }>?];
const SECTIONS = new Map<string, Section>([
  ['overview', ['Overview', OverviewView]],
  ['stats', ['Stats', StatsView]],
  ['review', ['Review', ReviewView]],
  ['runs', ['Runs', RunsView, 'Run', RunView]],
  ['players', ['Players', PlayersView]],
  ['names', ['Names', NamesView]],
  ['moderation', ['History', HistoryView, 'Bulk act', BulkView]],
  ['boards', ['Boards', BoardsView]],
  ['competitions', ['Competitions', CompetitionsView, 'Competition', CompetitionView]],
  ['webhooks', ['Webhooks', WebhooksView, 'Webhook', WebhookView]],
  ['games', ['Games', GamesView]],
  ['maintenance', ['Maintenance', MaintenanceView]],
]);

const Brand = (): VNode => (
  <a class="brand" href={siteUrl('/')}>
    <img src={siteUrl('/assets/favicon.svg')} alt="" width="28" height="28" />
    Replayboard <span class="muted">admin</span>
  </a>
);

function useArrival(title: string, focus: string): void {
  useLayoutEffect(() => {
    document.title = `${title} · Replayboard admin`;
    document.querySelector<HTMLElement>(focus)!.focus({ preventScroll: true });
  }, [state.visit]);
}

function Dashboard(): VNode {
  const [named, id] = here().path.split('/');
  const section = SECTIONS.has(named) ? named : 'overview';
  const [listTitle, List, itemTitle, Item] = SECTIONS.get(section)!;
  const [title, view] = id && Item ? [itemTitle!, <Item id={id} />] : [listTitle, <List />];
  const { name, role } = identity();
  useArrival(title, 'h1');
  return (
    <>
      <header class="bar">
        <Brand />
        <nav id="sections" aria-label="Sections">
          {[...SECTIONS].map(([path, [label]]) => (
            <a href={`#${path}`} aria-current={path === section ? 'page' : undefined}>
              {label}
            </a>
          ))}
        </nav>
        <div id="admin">
          <span id="identity" role="group" aria-label="Signed in as">
            {name !== null && <bdi>{name}</bdi>}
            <Badge of={role} />
          </span>
          <Button id="sign-out" label="Sign out" onClick={() => signOut()} />
        </div>
      </header>
      <main>
        <div class="banners">
          <Troubles />
          <UnsettledActs />
        </div>
        <div id="view" class="stack" key={state.visit}>
          <h1 tabIndex={-1}>{title}</h1>
          <WithGames>{view}</WithGames>
        </div>
      </main>
      <div id="notice" role="status">
        {state.notice}
      </div>
      {state.asking && <ActDialog act={state.asking} />}
    </>
  );
}

function SignIn(): VNode {
  useArrival('Sign in', 'input');
  return (
    <main>
      <header class="bar">
        <Brand />
      </header>
      <Form class="panel sign-in" verb="Sign in" submit={({ token = '' }) => signIn(token)}>
        <h1>Sign in</h1>
        <Note>
          Use your own token, or the server’s <code>ADMIN_TOKEN</code>. Under <code>npm start</code>{' '}
          it is in <code>.data/admin-token</code>. Only this tab keeps it.
        </Note>
        <Problem text={state.signedOutFor} />
        <Field
          label="Admin token"
          name="token"
          type="password"
          autocomplete="current-password"
          required
        />
      </Form>
    </main>
  );
}

changes.addEventListener('change', () =>
  mount(byId('dashboard'), isSignedIn() ? <Dashboard /> : <SignIn />),
);
addEventListener('hashchange', () => {
  scrollTo(0, 0);
  update({ visit: state.visit + 1, notice: undefined, asking: undefined });
});
// The browser may bring back a page that it froze before the sign-out.
addEventListener('pageshow', ({ persisted }) => persisted && !isSignedIn() && signOut());
// A view may still be empty when the browser would scroll it, so a search restores its own place.
history.scrollRestoration = 'manual';
update();
if (isSignedIn()) void refreshIdentity();
