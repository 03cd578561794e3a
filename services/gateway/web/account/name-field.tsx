import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { LIMITS } from '#contracts';

const graphemes = new Intl.Segmenter('en');
const utf8 = new TextEncoder();

interface Props {
  label: string;
  /** It is shown until the visitor types. */
  value: string;
  /** What an empty field stands for. Without one, a name is required. */
  placeholder?: string;
}

/** A form's `name`. It warns, as the name is typed, if the server would cut it. */
export function NameField({ label, value, placeholder }: Props): VNode {
  const [typed = value, setTyped] = useState<string>();
  const kept = cutName(typed);
  return (
    <>
      <label>
        <span class="label">{label}</span>
        <input
          name="name"
          value={typed}
          placeholder={placeholder}
          required={!placeholder}
          autocomplete="nickname"
          spellcheck={false}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
      </label>
      <p class="bad" role="status">
        {kept !== undefined && (
          <>
            That is too long. It will be cut to “<bdi>{kept}</bdi>”.
          </>
        )}
      </p>
    </>
  );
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
