import { useQuery } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { keptIds } from '../../../../libs/kit/browser/outbox';
import {
  checkAccount,
  currentAccount,
  hasLapsed,
  visitor,
} from '../../../../libs/kit/browser/visitor';
import { onChange } from '../../../../libs/kit/browser/changes';
import { queries } from '../shell/queries';
import { show } from '../shell/view';

const CHECK_MS = 15_000;

/** Shows who the visitor is, and has the page read everything again when they act in any tab. */
export function followVisitor(): void {
  const summary = (): string => JSON.stringify([visitor(), keptIds().length]);
  let known = summary();
  onChange(() => {
    if (known !== (known = summary())) void queries.invalidateQueries();
  });
  show('account-link', () => <AccountName />);
}

function AccountName(): VNode {
  const queryFn = (): Promise<null> => checkAccount().then(() => null);
  useQuery({ queryKey: ['account'], queryFn, refetchInterval: CHECK_MS });
  return (
    <bdi class="name">{currentAccount()?.name ?? (hasLapsed() ? 'Signed out' : 'Your name')}</bdi>
  );
}
