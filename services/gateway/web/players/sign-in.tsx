import type { VNode } from 'preact';
import { NameField } from '../account/name-field';
import {
  anonymousName,
  claimName,
  currentAccount,
  hasLapsed,
  signIn,
} from '../../../../libs/kit/browser/visitor';
import { playerUrl, SITE } from '../shell/links';
import { hasCode } from '../shell/server';
import { Act, Trouble, useGames } from '../shell/view';

/** In the fragment, which a browser never sends to a server. */
const KEY_MARK = '#key=';
/** All that a guest's token or a JWT is made of. */
const KEY_FORM = /^[\w.-]+$/;
const UNKNOWN_KEY = 'That key does not work. It may be cut short, or have been replaced.';

/** A link that signs another device in. */
export function keyLink(token: string): string {
  return `${SITE.href}players${KEY_MARK}${token}`;
}

/** Takes a key out of the page's address, so that it stays out of the history. */
export function takeLinkedKey(): string | undefined {
  if (!location.hash.startsWith(KEY_MARK)) return undefined;
  const key = location.hash.slice(KEY_MARK.length);
  history.replaceState(null, '', location.pathname);
  return key;
}

interface Props {
  linkedKey?: string;
  onSignedIn(): void;
}

/** The ways into an account that this server allows. */
export function SignIn(props: Props): VNode {
  const { data, error } = useGames();
  const name = anonymousName();
  if (props.linkedKey) return <KeyPanel key={props.linkedKey} {...props} />;
  return (
    <>
      {hasLapsed() && (
        <p class="panel bad">
          You are no longer signed in. Your key was replaced or has expired, or the account was
          erased.
        </p>
      )}
      <Trouble error={error} />
      {data?.accounts.required && <p>This server ranks only players who have signed in.</p>}
      {data?.accounts.guests === false && <p>This server does not give out new names.</p>}
      {data?.accounts.guests && (
        <section class="panel">
          <h2>Claim a name</h2>
          <p class="muted">
            Your next runs will carry a shield, which shows that they are yours. There is no
            password and no email.
          </p>
          <Act act={(fields) => claimName(fields.name)}>
            <NameField label="Name" value={name} />
            <button class="primary">Claim</button>
          </Act>
        </section>
      )}
      <KeyPanel {...props} />
      {name && (
        <a href={playerUrl({ name })}>
          See the anonymous runs of <bdi>{name}</bdi>
        </a>
      )}
    </>
  );
}

/** A link only fills the field in: a stranger's link must not switch a visitor's account unasked. */
function KeyPanel({ linkedKey, onSignedIn }: Props): VNode {
  const replaced = currentAccount();
  const act = async ({ key }: Record<string, string>): Promise<string | void> => {
    // A message or a note may have wrapped it over lines.
    const token = key.replace(/\s/g, '').split(KEY_MARK).at(-1) ?? '';
    if (!KEY_FORM.test(token)) return UNKNOWN_KEY;
    try {
      await signIn(token, replaced);
      onSignedIn();
    } catch (error) {
      if (hasCode(error, 'unauthorized')) return UNKNOWN_KEY;
      throw error;
    }
  };
  return (
    <section class="panel">
      <h2>{linkedKey ? 'Sign in on this device' : 'Already have one?'}</h2>
      {!linkedKey && (
        <p class="muted">
          On the device that has your name, open this page and choose “Move to another device”.
        </p>
      )}
      {replaced && (
        <p class="bad">
          This will sign out <bdi>{replaced.name}</bdi>. Without a copy of its key, that name is
          lost.
        </p>
      )}
      <Act act={act}>
        <label>
          <span class="label">Key or link</span>
          <input
            name="key"
            defaultValue={linkedKey}
            required
            autocomplete="off"
            autocapitalize="off"
            spellcheck={false}
          />
        </label>
        <button class={linkedKey && 'primary'}>Sign in</button>
      </Act>
    </section>
  );
}
