import { el, fill } from '../shell/dom';
import { field, onSubmit } from './ui/forms';
import { signIn } from './session';

export function signInView(why: string | undefined): HTMLElement {
  const token = el('input', { type: 'password', required: true, autocomplete: 'current-password' });
  const problem = el('p', { class: 'problem', role: 'alert' }, why);
  const form = el(
    'form',
    { class: 'panel stack sign-in' },
    el('h1', {}, 'Sign in'),
    el(
      'p',
      { class: 'muted' },
      'Use your own token, or the server’s ',
      el('code', {}, 'ADMIN_TOKEN'),
      '. Under ',
      el('code', {}, 'npm start'),
      ' it is in ',
      el('code', {}, '.data/admin-token'),
      '. Only this tab keeps it.',
    ),
    field('Admin token', token),
    problem,
    el('button', { class: 'primary' }, 'Sign in'),
  );
  return onSubmit(form, async () => {
    fill(problem);
    fill(problem, await signIn(token.value.trim()));
    token.select();
  });
}
