import { useQuery } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { NameField } from '../account/name-field';
import { CountrySelect } from '../boards/country-select';
import * as visitor from '../../../../libs/kit/browser/visitor';
import { download } from '../shell/dom';
import { playerUrl } from '../shell/links';
import { Act, copy } from '../shell/view';
import { usePlayer } from './record';
import { keyLink } from './sign-in';

const REPLACING =
  'Replace the key? Your saved link stops working, and your other devices are signed out.';

interface Props {
  account: visitor.Account;
  onGone(news: VNode | string): void;
}

/** What the owner of an account can do with it. */
export function AccountSettings({ account, onGone }: Props): VNode {
  const isGuest = visitor.isGuest(account);
  const remaining = useAnonymousRuns([account.name, visitor.anonymousName()]);

  const rename = ({ name }: Record<string, string>): Promise<string> =>
    visitor.rename(account, name).then(() => 'Renamed. All your runs now show the new name.');
  const move = async ({ replace }: Record<string, string>): Promise<string | void> => {
    if (replace) {
      if (!account.nextSecret && !confirm(REPLACING)) return;
      await visitor.replaceKey(account);
      return 'This is your new link. The old one is dead, and your other devices are signed out.';
    }
    const now = visitor.currentAccount();
    const copied = now?.playerId === account.playerId && (await copy(keyLink(now.token)));
    return copied ? 'Copied.' : 'Copy the link from the field.';
  };
  const save = async (): Promise<void> => {
    const data = await visitor.asAccount(account, ({ me }) => me.export());
    download('replayboard-account.json', JSON.stringify(data, null, 2));
  };
  const signOut = async (): Promise<void> => {
    visitor.signOut(account);
    onGone('You are signed out on this device.');
  };
  const erase = async (): Promise<void> => {
    await visitor.erase(account);
    onGone(<>Your account and its runs have been erased. {remaining}</>);
  };

  return (
    <section class="panel" aria-label="Your account">
      <h2>Your account</h2>
      {!visitor.keyLasts() && (
        <p class="bad">
          This browser cannot store your key. Copy it now, or the name is lost when you leave.
        </p>
      )}
      <Act act={rename}>
        <NameField key={account.name} label="Name" value={account.name} />
        <button class="primary">Rename</button>
      </Act>
      <Country account={account} />
      {isGuest && (
        <Fold title="Move to another device" act={move}>
          <p class="muted">
            Open this link there. It holds your key: whoever has it is you, so show it to nobody.
            Keep a copy, as it is the only way back in.
          </p>
          <input
            readonly
            aria-label="Your sign-in link"
            placeholder="The key is being replaced…"
            value={account.nextSecret ? '' : keyLink(account.token)}
            onFocus={(event) => event.currentTarget.select()}
          />
          <button disabled={!!account.nextSecret}>Copy link</button>
          <button name="replace" value="yes">
            Replace the key
          </button>
        </Fold>
      )}
      <Fold title="Your data" act={save}>
        <p class="muted">One file with all that the server holds about you.</p>
        <button>Download</button>
      </Fold>
      <Fold title="Sign out" act={signOut}>
        <p class="muted">
          Your runs stay on the boards.
          {isGuest && ' Without a copy of your link, you cannot come back to this name.'}
        </p>
        <button disabled={!!account.nextSecret}>Sign out here</button>
      </Fold>
      <Fold title="Erase my account" act={erase}>
        <p class="muted">
          Your name is deleted, and all this account’s runs leave every board. This cannot be
          undone. {remaining}
        </p>
        <button class="danger">Erase for good</button>
      </Fold>
    </section>
  );
}

function Country({ account }: Pick<Props, 'account'>): VNode | null {
  const { data, refetch } = useQuery({
    queryKey: ['me', account.playerId],
    queryFn: () => visitor.asAccount(account, ({ me }) => me.get()),
  });
  const save = async ({ country }: Record<string, string>): Promise<string> => {
    await visitor.asAccount(account, ({ me }) => me.update({ country: country || null }));
    await refetch();
    return country
      ? 'All your runs now count on that country’s boards.'
      : 'You have no country now.';
  };
  return (
    <Act act={save}>
      <CountrySelect name="country" none="No country" chosen={data?.country} disabled={!data} />
      <button disabled={!data}>Set country</button>
    </Act>
  );
}

/** Says which runs an erasure leaves, unless it is known that there are none under these names. */
function useAnonymousRuns(names: [string, string]): VNode | null {
  const reads = names.map((name) => usePlayer({ name }, name !== ''));
  const found = new Set(
    reads.flatMap(({ data }, n) => (!data ? [] : visitor.isStandIn(data) ? names[n] : data.name)),
  );
  if (reads.every(({ data, isEnabled }) => data === null || !isEnabled)) return null;
  return (
    <>
      Runs that were posted anonymously belong to no account, so they remain until this server’s
      operator erases them.
      {[...found].map((name) => (
        <>
          {' '}
          <a href={playerUrl({ name })}>
            See those of <bdi>{name}</bdi>.
          </a>
        </>
      ))}
    </>
  );
}

function Fold({ title, ...form }: { title: string } & Parameters<typeof Act>[0]): VNode {
  return (
    <details>
      <summary>{title}</summary>
      <Act {...form} />
    </details>
  );
}
