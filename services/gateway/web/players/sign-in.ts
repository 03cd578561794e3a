import type { GameList } from '#client';
import { nameForm } from '../account/name-form';
import { anonymousName, claimName, currentAccount, lapsedName, signIn } from '../account/visitor';
import { type Child, el } from '../shell/dom';
import { playerUrl } from '../shell/links';
import { client, hasCode } from '../shell/server';
import { ActionStatus } from './action-status';

/** In the fragment, which a browser never sends to a server. */
const KEY_MARK = '#key=';
/** All that a guest's token or a JWT is made of. */
const KEY_FORM = /^[\w.-]+$/;
const UNKNOWN_KEY = 'That key does not work. It may be cut short, or have been replaced.';
const NOT_STORED =
  'This browser cannot store your key. Copy it now, or the name is lost when you leave.';

/** A link that signs another device in. */
export function keyLink(token: string): string {
  return `${location.origin}/players${KEY_MARK}${token}`;
}

/** Takes a key out of the page's address, so that it stays out of the history. */
export function takeLinkedKey(): string | undefined {
  if (!location.hash.startsWith(KEY_MARK)) return undefined;
  const key = location.hash.slice(KEY_MARK.length);
  history.replaceState(null, '', location.pathname);
  return key;
}

/** The ways into an account that this server allows. */
export function signInPanels(
  { guests, required }: GameList['accounts'],
  linkedKey: string | undefined,
  onSignedIn: (news?: string) => void,
): Child[] {
  const done = (lasts: boolean): void => onSignedIn(lasts ? undefined : NOT_STORED);
  if (linkedKey) return [keyPanel(done, linkedKey)];
  const lapsed = lapsedName();
  const name = anonymousName().trim();
  return [
    lapsed !== undefined &&
      el(
        'p',
        { class: 'panel bad' },
        'You are no longer signed in as ',
        el('bdi', {}, lapsed),
        '. Its key was replaced or has expired, or the account was erased.',
      ),
    required && el('p', {}, 'This server ranks only players who have signed in.'),
    guests ? claimPanel(done) : el('p', {}, 'This server does not give out new names.'),
    keyPanel(done),
    name !== '' &&
      el('a', { href: playerUrl({ name }) }, 'See the anonymous runs of ', el('bdi', {}, name)),
  ];
}

function claimPanel(done: (lasts: boolean) => void): HTMLElement {
  const status = new ActionStatus();
  return el(
    'section',
    { class: 'panel' },
    el('h2', {}, 'Claim a name'),
    el(
      'p',
      { class: 'muted' },
      'Your runs will carry a shield, which shows that they are yours. There is no password and no email.',
    ),
    nameForm({
      label: 'Name',
      action: 'Claim',
      value: anonymousName(),
      onSubmit: (name) => status.run(async () => done(await claimName(name))),
    }),
    status.element,
  );
}

/** A link only fills the field in: a stranger's link must not switch a visitor's account unasked. */
function keyPanel(done: (lasts: boolean) => void, linkedKey?: string): HTMLElement {
  const status = new ActionStatus();
  const field = el('input', {
    value: linkedKey,
    required: true,
    autocomplete: 'off',
    autocapitalize: 'off',
    spellcheck: 'false',
  });
  const form = el(
    'form',
    { class: 'field-row' },
    el('label', {}, el('span', { class: 'label' }, 'Key or link'), field),
    el('button', { class: linkedKey && 'primary' }, 'Sign in'),
  );
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    void status.run(async () => {
      // A message or a note may have wrapped it over lines.
      const token = field.value.replace(/\s/g, '').split(KEY_MARK).at(-1) ?? '';
      if (!KEY_FORM.test(token)) return UNKNOWN_KEY;
      try {
        done(signIn({ ...(await client.as(token).me.get()), token }));
      } catch (error) {
        if (hasCode(error, 'unauthorized')) return UNKNOWN_KEY;
        throw error;
      }
    });
  });
  const replaced = currentAccount();
  return el(
    'section',
    { class: 'panel' },
    el('h2', {}, linkedKey ? 'Sign in on this device' : 'Already have one?'),
    !linkedKey &&
      el(
        'p',
        { class: 'muted' },
        'On the device that has your name, open this page and choose “Move to another device”.',
      ),
    replaced &&
      el(
        'p',
        { class: 'bad' },
        'This will sign out ',
        el('bdi', {}, replaced.name),
        '. Without a copy of its key, that name is lost.',
      ),
    form,
    status.element,
  );
}
