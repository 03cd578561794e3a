import { byId, fill } from '../shell/dom';
import { abandonActs } from './acts/outcomes';
import { competitionView } from './competitions/competition-view';
import { competitionsView } from './competitions/competitions-view';
import { gamesView } from './games/games-view';
import { historyView } from './history/history-view';
import { maintenanceView } from './maintenance/maintenance-view';
import { overviewView } from './overview/overview-view';
import { Pulse } from './overview/pulse';
import { playersView } from './players/players-view';
import { reviewView } from './review/review-view';
import { runView } from './runs/run-view';
import { runsView } from './runs/runs-view';
import { identity, isSignedIn, refreshIdentity, session, signOut } from './session';
import { signInView } from './sign-in-view';
import { badge, usersText } from './ui/layout';
import { notify } from './ui/notice';
import { deliveriesView } from './webhooks/deliveries-view';
import { webhooksView } from './webhooks/webhooks-view';

let pulse: Pulse | undefined;
let leaving = new AbortController();

/** Addresses are a section with its query, such as `#runs?name=ann`, or `#runs/<id>`. */
function viewAt(hash: string, pulse: Pulse, signal: AbortSignal): [string, HTMLElement] {
  const [, section, id, search] = /^#?([^/?]*)\/?([^?]*)\??(.*)/.exec(hash)!;
  const query = new URLSearchParams(search);
  switch (section) {
    case 'runs':
      return [section, id ? runView(id, signal) : runsView(query, signal)];
    case 'review':
      return [section, reviewView(query, signal)];
    case 'competitions':
      return [section, id ? competitionView(id, signal) : competitionsView(signal)];
    case 'webhooks':
      return [section, id ? deliveriesView(id, signal) : webhooksView(signal)];
    case 'players':
      return [section, playersView(query, signal)];
    case 'moderation':
      return [section, historyView(signal)];
    case 'games':
      return [section, gamesView()];
    case 'maintenance':
      return [section, maintenanceView(pulse, signal)];
    default:
      return ['overview', overviewView(pulse, signal)];
  }
}

function show(why?: string): void {
  leaving.abort();
  leaving = new AbortController();
  notify();
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();

  const signedIn = isSignedIn();
  byId('sections').hidden = byId('admin').hidden = !signedIn;
  const { name, role } = identity();
  fill(byId('identity'), name !== null && usersText(name), badge(role));
  if (!signedIn) {
    pulse?.stop();
    abandonActs();
  }
  pulse = signedIn ? (pulse ?? new Pulse(byId('trouble'))) : undefined;

  const [section, view] = pulse
    ? viewAt(location.hash, pulse, leaving.signal)
    : ['', signInView(why)];
  fill(byId('view'), view);
  for (const link of byId('sections').querySelectorAll('a')) {
    link.ariaCurrent = link.hash === `#${section}` ? 'page' : null;
  }
  const heading = view.querySelector('h1')!;
  document.title = `${heading.textContent} · Replayboard admin`;
  heading.tabIndex = -1;
  (signedIn ? heading : view.querySelector('input')!).focus({ preventScroll: true });
  scrollTo(0, 0);
}

session.addEventListener('change', (event) => show((event as CustomEvent<string>).detail));
addEventListener('hashchange', () => show());
// The browser may bring back a page that it froze before the sign-out.
addEventListener('pageshow', ({ persisted }) => persisted && !isSignedIn() && show());
// A view is still empty when the browser would scroll it, so a search restores its own place.
history.scrollRestoration = 'manual';
byId('sign-out').onclick = () => signOut();
show();
if (isSignedIn()) void refreshIdentity();
