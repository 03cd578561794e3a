import { LIMITS } from '#contracts';
import { el, fill } from '../shell/dom';

const graphemes = new Intl.Segmenter('en');
const utf8 = new TextEncoder();

interface NameForm {
  label: string;
  action: string;
  value?: string;
  /** What an empty field stands for. Without one, a name is required. */
  placeholder?: string;
  onSubmit(name: string): unknown;
}

/** A name field and its button. It warns, as the name is typed, if the server would cut it. */
export function nameForm({
  label,
  action,
  value = '',
  placeholder,
  onSubmit,
}: NameForm): HTMLFormElement {
  const input = el('input', {
    name: 'name',
    value,
    placeholder,
    required: placeholder === undefined,
    autocomplete: 'nickname',
    spellcheck: 'false',
    enterkeyhint: 'send',
  });
  const warning = el('p', { class: 'bad', role: 'status' });
  const form = el(
    'form',
    { class: 'field-row' },
    el('label', {}, el('span', { class: 'label' }, label), input),
    el('button', { class: 'primary' }, action),
    warning,
  );
  const warn = (): void => {
    const kept = cutName(input.value);
    if (kept === undefined) fill(warning);
    else fill(warning, 'That is too long. It will be cut to “', el('bdi', {}, kept), '”.');
  };
  input.addEventListener('input', warn);
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    onSubmit(input.value);
  });
  warn();
  return form;
}

/** What the server would keep of a name that is too long. */
function cutName(typed: string): string | undefined {
  let kept = '';
  let count = 0;
  for (const { segment } of graphemes.segment(typed.trim().replace(/\s+/g, ' '))) {
    const tooBig = utf8.encode(kept + segment).length > LIMITS.nameBytes;
    if (++count > LIMITS.nameGraphemes || tooBig) return kept.trimEnd();
    kept += segment;
  }
  return undefined;
}
