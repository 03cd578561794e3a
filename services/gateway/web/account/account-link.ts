import { byId, el, fill } from '../shell/dom';
import { currentAccount, lapsedName, onVisitorChange } from './visitor';

/** Keeps the masthead's link to the visitor's own page current. */
export function showAccountLink(): void {
  const show = (): void => {
    const words = currentAccount()?.name ?? (lapsedName() ? 'Signed out' : 'Your name');
    fill(byId('account-link'), el('bdi', { class: 'name' }, words));
  };
  onVisitorChange(show);
  show();
}
