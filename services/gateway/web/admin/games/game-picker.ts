import type { GameSummary } from '#client';
import { el, fill } from '../../shell/dom';
import { type Choices, field, select, suggestionsFor } from '../ui/forms';

/** A game may have 10,000 modes, so they are found by typing and only this many are shown. */
export const SHOWN_MODES = 50;

interface Chosen {
  game?: string;
  mode?: string;
}

export interface GamePicker {
  fields: HTMLElement[];
  chosen(): Chosen;
}

export const gameChoices = (games: GameSummary[]): Choices =>
  games.map(({ slug, name }) => [slug, name]);

export function modesLike(modes: string[], typed: string): string[] {
  const part = typed.trim().toLowerCase();
  return modes.filter((mode) => mode.toLowerCase().includes(part));
}

/** A game and one of its modes. With a `filter` to start from, either may be left open. */
export function gamePicker(games: GameSummary[], filter?: Chosen): GamePicker {
  const choices = new Map([...(filter ? [['', 'Any'] as const] : []), ...gameChoices(games)]);
  // An address may name a game that is no longer loaded. Dropping it would widen the search.
  if (filter?.game && !choices.has(filter.game)) choices.set(filter.game, filter.game);
  const game = select([...choices], filter?.game);
  const mode = el('input', { value: filter?.mode, required: !filter, autocomplete: 'off' });
  const suggestions = suggestionsFor(mode);
  const modes = (): string[] => games.find(({ slug }) => slug === game.value)?.modes ?? [];

  function suggest(): void {
    mode.disabled = modes().length === 0 && !mode.value;
    mode.placeholder = mode.disabled ? '–' : filter ? 'Any' : 'Type to find one';
    const shown = modesLike(modes(), mode.value).slice(0, SHOWN_MODES);
    fill(suggestions, ...shown.map((value) => el('option', { value })));
  }
  mode.oninput = suggest;
  game.onchange = () => {
    mode.value = '';
    suggest();
  };
  suggest();

  function chosenMode(): string | undefined {
    if (modes().includes(mode.value)) return mode.value;
    const typed = mode.value.trim();
    return (
      modes().find((each) => each.toLowerCase() === typed.toLowerCase()) ?? (typed || undefined)
    );
  }
  return {
    fields: [field('Game', game), field('Mode', mode), suggestions],
    chosen: () => ({ game: game.value || undefined, mode: chosenMode() }),
  };
}
