import { keepPreviousData, useQuery } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { GameSummary, ModeSummary } from '#client';
import { client, explain, ifFound } from '../shell/server';
import { ModeName } from './names';

/** A game may have any number of modes. Only this many are ever on the page. */
const SHOWN_MODES = 12;
/** More are read, so that a mode with just the name that was typed is likely among them. */
const READ_MODES = 100;

/** The mode that was asked for if the game has it, and else its first. */
export async function modeToShow(
  { slug, hasModes, modes }: GameSummary,
  asked?: string,
): Promise<string | undefined> {
  if (!hasModes) return undefined;
  if (asked && (modes.includes(asked) || (await ifFound(client.mode(slug, asked))))) return asked;
  return modes.at(0) ?? (await client.modes(slug, { limit: 1 })).modes.at(0)?.mode;
}

async function search(slug: string, typed: string): Promise<ModeSummary[]> {
  const q = typed.trim().toLowerCase();
  const isWhole = ({ mode, name }: ModeSummary): number =>
    Number(mode.toLowerCase() === q || name.toLowerCase() === q);
  const { modes } = await client.modes(slug, { q, limit: READ_MODES });
  return modes.sort((a, b) => isWhole(b) - isWhole(a));
}

interface Props {
  game: GameSummary;
  chosen: string;
  /** These come first until something is typed. */
  first?: readonly string[];
  choose(mode: string): void;
}

/** Buttons for a game's modes, with a field to search them if there are many. */
export function ModePicker({ game: { slug, modes }, chosen, first = [], choose }: Props): VNode {
  const [typed, setTyped] = useState('');
  const useSearch = (text: string) =>
    useQuery({
      queryKey: ['modes', slug, text],
      queryFn: () => search(slug, text),
      placeholderData: keepPreviousData,
      staleTime: 60_000,
    });
  const { data: opening = [] } = useSearch('');
  const { data: found, error } = useSearch(typed);

  const known = [...opening, ...(found ?? [])];
  const names = new Map(known.map(({ mode, name }) => [mode, name]));
  const listed = found?.map(({ mode }) => mode) ?? modes;
  const matches = typed ? listed : [...new Set([...first, ...listed])];
  const few = matches.slice(0, SHOWN_MODES);
  const shown = typed || few.includes(chosen) ? few : [chosen, ...few].slice(0, SHOWN_MODES);
  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    // What is shown may still be the answer to fewer letters.
    const [best] = await search(slug, typed).catch(() => []);
    if (best) choose(best.mode);
  }
  return (
    <form class="stack" onSubmit={(event) => void submit(event)}>
      {Math.max(modes.length, opening.length) > SHOWN_MODES && (
        <input
          type="search"
          placeholder="Find a mode"
          aria-label="Find a mode"
          maxLength={100}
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
            {names.get(mode) ?? <ModeName game={slug} mode={mode} />}
          </button>
        ))}
      </div>
      <small class="muted" role="status">
        {error && explain(error)}
        {typed && matches.length === 0 && 'No mode has that in its name.'}
        {matches.length > SHOWN_MODES && 'There are more. Type to find them.'}
      </small>
    </form>
  );
}
