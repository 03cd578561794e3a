import { byId, fill } from '../shell/dom';
import { maintenanceView } from './maintenance-view';
import { moderationView } from './moderation-view';
import { notify } from './notice';
import { overviewView } from './overview-view';
import { Pulse } from './pulse';
import { runView } from './run-view';
import { runsView } from './runs-view';
import { isSignedIn, session, signOut } from './session';
import { signInView } from './sign-in-view';

let pulse: Pulse | undefined;
let leaving = new AbortController();

/** Addresses are `#overview`, `#runs?name=ann`, `#runs/<id>`, `#moderation` and `#maintenance`. */
function viewAt(hash: string, pulse: Pulse, signal: AbortSignal): [string, HTMLElement] {
  const [, section, runId, query] = /^#?([^/?]*)\/?([^?]*)\??(.*)/.exec(hash)!;
  switch (section) {
    case 'runs':
      return [section, runId ? runView(runId, signal) : runsView(new URLSearchParams(query))];
    case 'moderation':
      return [section, moderationView()];
    case 'maintenance':
      return [section, maintenanceView(pulse, signal)];
    default:
      return ['overview', overviewView(pulse, signal)];
  }
}

function show(why?: string): void {
  leaving.abort();
  leaving = new AbortController();
  notify('');
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();

  const signedIn = isSignedIn();
  byId('sections').hidden = byId('sign-out').hidden = !signedIn;
  if (!signedIn) pulse?.stop();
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
  (signedIn ? heading : view.querySelector('input')!).focus();
}

session.addEventListener('change', (event) => show((event as CustomEvent<string>).detail));
addEventListener('hashchange', () => show());
byId('sign-out').onclick = () => signOut();
show();
