import { nameForm } from '../account/name-form';
import { anonymousName, claimName, currentAccount } from '../account/visitor';
import type { Cabinet } from '../cabinet/cabinet';
import { button, byId, el, fill, setText } from '../shell/dom';
import { explain, knownGames } from '../shell/server';
import { DailyPanel } from './daily-panel';

/** Puts the Daily on a game's page. Only its own buttons spend an attempt, and no game key does. */
export function offerDaily(cabinet: Cabinet): void {
  const root = byId('daily');
  const [onDemo, onResult] = [byId('play-daily'), byId('again-daily')];
  const onPanel = button('Play the Daily', play, { class: 'primary' });
  const naming = namingForm(play);
  const panel = new DailyPanel(
    root,
    cabinet.game.slug,
    el('div', { class: 'way-in' }, onPanel, naming),
  );
  let linkedTo = location.hash === '#daily';

  function play(): void {
    if (currentAccount()) return cabinet.claim(panel.today?.slug);
    naming.hidden = false;
    onPanel.hidden = true;
    naming.querySelector<HTMLElement>('input, a')?.focus();
  }

  function show(): void {
    const { today } = panel;
    const playable = today?.status === 'open' && today.attemptsLeft !== 0;
    const left = today?.attemptsLeft === undefined ? '' : ` · ${today.attemptsLeft} left`;
    for (const each of [onDemo, onResult]) setText(each, `Daily${left}`);
    if (currentAccount()) naming.hidden = true;
    onDemo.hidden = !playable;
    onResult.hidden = !playable || !cabinet.competition;
    onPanel.hidden = !playable || !naming.hidden;
    // It would drop the run in play.
    onPanel.disabled = cabinet.phase === 'claiming' || cabinet.phase === 'playing';
    // The browser found the panel still hidden when it followed the link.
    if (today && linkedTo) root.scrollIntoView({ block: 'nearest' });
    linkedTo &&= !today;
  }

  onDemo.addEventListener('click', play);
  onResult.addEventListener('click', play);
  panel.onChange = show;
  cabinet.onPhase = () => {
    show();
    if (cabinet.phase !== 'claiming') panel.refresh();
  };
}

/** Attempts are counted by account, so a visitor who has none claims a name first. */
function namingForm(onNamed: () => void): HTMLElement {
  const element = el('div', { class: 'way-in', hidden: true });
  const refusal = el('p', { class: 'bad', role: 'status' });
  const signIn = el('a', { href: '/players' }, 'Sign in');
  let claiming = false;
  const form = nameForm({
    label: 'A name for the Daily',
    action: 'Claim and play',
    value: anonymousName(),
    async onSubmit(name) {
      if (claiming) return;
      claiming = true;
      try {
        await claimName(name);
        fill(refusal);
        onNamed();
      } catch (error) {
        fill(refusal, explain(error));
      } finally {
        claiming = false;
      }
    },
  });
  void knownGames().then((known) => {
    if (known?.accounts.guests === false) fill(element, el('p', {}, signIn, ' to play the Daily.'));
    else fill(element, form, refusal, el('p', { class: 'muted' }, 'Have one already? ', signIn));
  });
  return element;
}
