import type { Client, Me } from '#client';
import { nameForm } from '../account/name-form';
import { type Account, asAccount, currentAccount, signIn, signOut } from '../account/visitor';
import { forget, keptRuns } from '../posting/outbox';
import { button, type Child, download, el } from '../shell/dom';
import { hasCode } from '../shell/server';
import { ActionStatus } from './action-status';
import { keyLink } from './sign-in';

/** Draws the page afresh, with a line on what has happened. */
type Redraw = (news?: string) => void;

/** What the owner of an account can do with it. */
export function accountSettings(account: Account, { kind }: Me, redraw: Redraw): HTMLElement {
  const settings = new Settings(account, redraw);
  return el(
    'section',
    { class: 'panel', 'aria-label': 'Your account' },
    el('h2', {}, 'Your account'),
    ...settings.rename(),
    kind === 'guest' && settings.move(),
    settings.export(),
    settings.signOut(kind === 'guest'),
    settings.erase(),
  );
}

class Settings {
  constructor(
    private account: Account,
    private readonly redraw: Redraw,
  ) {}

  rename(): HTMLElement[] {
    const status = new ActionStatus();
    const onSubmit = (name: string): Promise<void> =>
      this.call(status, async ({ me }) => {
        signIn({ ...this.account, name: (await me.update({ name })).name });
        this.redraw('Renamed. All your runs now show the new name.');
      });
    return [
      nameForm({ label: 'Name', action: 'Rename', value: this.account.name, onSubmit }),
      status.element,
    ];
  }

  move(): HTMLElement {
    const status = new ActionStatus();
    const link = el('input', {
      readonly: true,
      value: keyLink(this.account.token),
      'aria-label': 'Your sign-in link',
    });
    link.addEventListener('focus', () => link.select());
    const copy = (): Promise<void> =>
      status.run(async () => {
        link.select();
        // The clipboard is missing over plain HTTP, and may be refused.
        const copied = await navigator.clipboard?.writeText(link.value).then(
          () => true,
          () => false,
        );
        return copied ? 'Copied.' : 'The link is selected. Copy it from the field.';
      });
    const replace = (): Promise<void> =>
      this.call(status, async ({ me }) => {
        this.account = { ...this.account, token: (await me.replaceToken()).token };
        signIn(this.account);
        link.value = keyLink(this.account.token);
        return 'This is your new link. The old one is dead, and your other devices are signed out.';
      });
    return fold(
      'Move to another device',
      'Open this link there. It holds your key: whoever has it is you, so show it to nobody. Keep a copy, as it is the only way back in.',
      link,
      el(
        'div',
        { class: 'actions' },
        button('Copy link', copy),
        button('Replace the key', replace),
      ),
      status.element,
    );
  }

  export(): HTMLElement {
    const status = new ActionStatus();
    const save = (): Promise<void> =>
      this.call(status, async ({ me }) =>
        download('replayboard-account.json', JSON.stringify(await me.export(), null, 2)),
      );
    return fold(
      'Your data',
      'One file with all that the server holds about you.',
      button('Download', save),
      status.element,
    );
  }

  signOut(isGuest: boolean): HTMLElement {
    const leave = (): void => {
      signOut();
      this.redraw('You are signed out on this device.');
    };
    const warning = isGuest
      ? ' Without a copy of your link, you cannot come back to this name.'
      : '';
    return fold(
      'Sign out',
      `Your runs stay on the boards.${warning}`,
      button('Sign out here', leave),
    );
  }

  erase(): HTMLElement {
    const status = new ActionStatus();
    const erase = (): Promise<void> =>
      this.call(status, async ({ me }) => {
        await me.erase();
        keptRuns()
          .filter(({ account }) => account?.playerId === this.account.playerId)
          .forEach(forget);
        signOut();
        this.redraw('Your account and its runs have been erased.');
      });
    return fold(
      'Erase my account',
      'Your name is deleted, and all your runs leave every board. This cannot be undone.',
      button('Erase for good', erase, { class: 'danger' }),
      status.element,
    );
  }

  private call(
    status: ActionStatus,
    action: (signedIn: Client) => Promise<string | void>,
  ): Promise<void> {
    return status.run(async () => {
      // Another tab may have replaced the key, or signed in as someone else.
      const stored = currentAccount();
      if (stored?.playerId !== this.account.playerId) return this.redraw();
      this.account = stored;
      try {
        return await asAccount(stored, action);
      } catch (error) {
        if (!hasCode(error, 'unauthorized')) throw error;
        this.redraw();
      }
    });
  }
}

function fold(title: string, explanation: string, ...content: Child[]): HTMLElement {
  const body = el('div', {}, el('p', { class: 'muted' }, explanation), ...content);
  return el('details', {}, el('summary', {}, title), body);
}
