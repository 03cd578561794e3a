import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatCount } from '../shell/format';

/** A game may have 10,000 modes. Only this many are ever on the page. */
const SHOWN_MODES = 12;

interface Props {
  modes: readonly string[];
  chosen: string;
  choose(mode: string): void;
}

/** Buttons for a game's modes, with a field to narrow them down if there are many. */
export function ModePicker({ modes, chosen, choose }: Props): VNode {
  const [typed, setTyped] = useState('');
  const text = typed.trim().toLowerCase();
  const isWhole = (mode: string): number => Number(mode.toLowerCase() === text);
  const matches = modes
    .filter((mode) => mode.toLowerCase().includes(text))
    .sort((a, b) => isWhole(b) - isWhole(a));
  const first = matches.slice(0, SHOWN_MODES);
  const shown = text || first.includes(chosen) ? first : [chosen, ...first.slice(0, -1)];
  const submit = (event: Event): void => {
    event.preventDefault();
    if (shown.length > 0) choose(shown[0]);
  };
  return (
    <form class="stack" onSubmit={submit}>
      {modes.length > SHOWN_MODES && (
        <input
          type="search"
          placeholder="Find a mode"
          aria-label="Find a mode"
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      )}
      <div class="modes" role="group" aria-label="Mode">
        {shown.map((mode) => (
          <button
            type="button"
            key={mode}
            aria-pressed={mode === chosen}
            onClick={() => choose(mode)}
          >
            {mode}
          </button>
        ))}
      </div>
      <small class="muted" role="status">
        {matches.length === 0 && 'No mode has that in its name.'}
        {matches.length > shown.length &&
          `${shown.length} of ${formatCount(matches.length, 'mode')}. Type to find the others.`}
      </small>
    </form>
  );
}
