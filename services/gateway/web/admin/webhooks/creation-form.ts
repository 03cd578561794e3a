import type { CreatedWebhook, GameSummary, WebhookFormat } from '#client';
import { WEBHOOK_EVENTS } from '#contracts';
import { el } from '../../shell/dom';
import { actForm } from '../acts/act-form';
import type { Send } from '../acts/outcomes';
import { gameChoices } from '../games/game-picker';
import { admin } from '../session';
import { check, field, requiredText, select } from '../ui/forms';

export function creationForm(
  games: GameSummary[],
  onCreated: (hook: CreatedWebhook) => void,
): HTMLElement {
  const url = requiredText({ type: 'url', placeholder: 'https://example.com/hook' });
  const game = select([['', 'Any'], ...gameChoices(games)]);
  const format = select([
    ['json', 'JSON'],
    ['discord', 'Discord'],
  ]);
  const boxes = WEBHOOK_EVENTS.map(() => el('input', { type: 'checkbox' }));
  const ticked = () => WEBHOOK_EVENTS.filter((_, index) => boxes[index].checked);
  const events = el(
    'fieldset',
    { class: 'checks' },
    el('legend', {}, 'Events'),
    ...WEBHOOK_EVENTS.map((event, index) => check(event, boxes[index])),
  );
  const requireOne = (): void =>
    boxes[0].setCustomValidity(ticked().length > 0 ? '' : 'Tick at least one event.');
  events.onchange = requireOne;
  requireOne();

  function prepare(): Send {
    const hook = {
      url: url.value,
      events: ticked(),
      game: game.value || undefined,
      format: format.value as WebhookFormat,
    };
    return async (options) => {
      onCreated(await admin().webhooks.create(hook, options));
      return 'The webhook is created.';
    };
  }
  const fields = [field('URL', url), field('Game', game), field('Format', format)];
  return actForm('Create webhook', prepare, el('div', { class: 'controls' }, ...fields), events);
}
