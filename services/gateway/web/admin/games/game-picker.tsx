import { keepPreviousData } from '@tanstack/preact-query';
import { createContext, type VNode } from 'preact';
import { useContext, useState } from 'preact/hooks';
import type { GameSummary, ModeList } from '#client';
import { api } from '../session';
import { Field, Select, useInitial } from '../ui/forms';
import type { Parent } from '../ui/layout';
import { Loaded, useRead } from '../ui/reads';

/** A game may have any number of modes, so they are found by typing and only this many are shown. */
const SHOWN_MODES = 50;

const Games = createContext<GameSummary[]>([]);
export const useGames = (): GameSummary[] => useContext(Games);

/** Nearly every view needs the games, so they are read above them all. */
export const WithGames = ({ children }: Parent): VNode => (
  <Loaded read={useRead(['games'], () => api().games(), { everyMs: 60_000, staleTime: 60_000 })}>
    {({ games }) => <Games.Provider value={games}>{children}</Games.Provider>}
  </Loaded>
);

const folded = (mode: string): string => mode.trim().toLowerCase();

async function search(game: string, q: string): Promise<ModeList> {
  const [open, retired] = await Promise.all(
    [false, true].map((retired) => api().modes(game, { q, retired, limit: SHOWN_MODES })),
  );
  return {
    modes: [...open.modes, ...retired.modes],
    nextCursor: open.nextCursor ?? retired.nextCursor,
  };
}

/** Those that match what was typed, the retired ones last. Undefined for a game without modes. */
export function useModes(game: GameSummary | undefined, q: string): ModeList | undefined {
  const { data } = useRead(['modes', game?.slug, q], () => search(game!.slug, q), {
    everyMs: 60_000,
    enabled: game?.hasModes ?? false,
    placeholderData: keepPreviousData,
  });
  return game?.hasModes ? data : undefined;
}

/** With `any`, it may be left open. */
export function GameSelect(props: {
  any?: boolean;
  onChange?: (select: HTMLSelectElement) => void;
}): VNode {
  const names = useGames().map(({ slug, name }) => [slug, name] as const);
  const choices = new Map(props.any ? [['', 'Any'], ...names] : names);
  return <Select label="Game" name="game" choices={choices} onChange={props.onChange} />;
}

/** A game and one of its modes. */
export function GamePicker({ any }: { any?: boolean }): VNode {
  const games = useGames();
  const [game, setGame] = useState(useInitial('game') ?? (any ? '' : games[0].slug));
  const [typed, setTyped] = useState(useInitial('mode') ?? '');
  const summary = games.find(({ slug }) => slug === game);
  const found = useModes(summary, typed)?.modes ?? [];
  const modes = [...found.map(({ mode }) => mode), ...(summary?.modes ?? [])];
  const disabled = !summary?.hasModes && !typed;
  function changeGame({ value, form }: HTMLSelectElement): void {
    // At once, since a search is submitted before the next drawing.
    (form!.elements.namedItem('mode') as HTMLInputElement).value = '';
    setTyped('');
    setGame(value);
  }
  function spell(input: HTMLInputElement): void {
    if (modes.includes(input.value)) return;
    const isTyped = (text: string): boolean => folded(text) === folded(input.value);
    // Two levels may have one name.
    const named = found.filter(({ name }) => isTyped(name));
    input.value = modes.find(isTyped) ?? (named.length === 1 ? named[0].mode : input.value);
  }
  return (
    <>
      <GameSelect any={any} onChange={changeGame} />
      <Field
        {...{ label: 'Mode', name: 'mode', required: !any, disabled }}
        placeholder={disabled ? '–' : any ? 'Any' : 'Type to find one'}
        hints={found.map(({ mode, name }) => ({ value: mode, label: name }))}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        onChange={({ currentTarget }) => spell(currentTarget)}
      />
    </>
  );
}
