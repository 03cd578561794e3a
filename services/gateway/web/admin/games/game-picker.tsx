import { createContext, type VNode } from 'preact';
import { useContext, useState } from 'preact/hooks';
import type { GameSummary } from '#client';
import { api } from '../session';
import { Field, Select, useInitial } from '../ui/forms';
import type { Parent } from '../ui/layout';
import { Loaded, useRead } from '../ui/reads';

/** A game may have 10,000 modes, so they are found by typing and only this many are shown. */
export const SHOWN_MODES = 50;

const Games = createContext<GameSummary[]>([]);
export const useGames = (): GameSummary[] => useContext(Games);

/** Nearly every view needs the games, so they are read above them all. */
export const WithGames = ({ children }: Parent): VNode => (
  <Loaded read={useRead(['games'], () => api().games(), { everyMs: 60_000, staleTime: 60_000 })}>
    {({ games }) => <Games.Provider value={games}>{children}</Games.Provider>}
  </Loaded>
);

const folded = (mode: string): string => mode.trim().toLowerCase();

export const modesLike = (modes: string[], typed: string): string[] =>
  modes.filter((mode) => folded(mode).includes(folded(typed)));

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
  const modes = games.find(({ slug }) => slug === game)?.modes ?? [];
  const disabled = modes.length === 0 && !typed;
  function changeGame({ value, form }: HTMLSelectElement): void {
    // At once, since a search is submitted before the next drawing.
    (form!.elements.namedItem('mode') as HTMLInputElement).value = '';
    setTyped('');
    setGame(value);
  }
  function spell(input: HTMLInputElement): void {
    if (modes.includes(input.value)) return;
    input.value = modes.find((mode) => folded(mode) === folded(input.value)) ?? input.value;
  }
  return (
    <>
      <GameSelect any={any} onChange={changeGame} />
      <Field
        {...{ label: 'Mode', name: 'mode', required: !any, disabled }}
        placeholder={disabled ? '–' : any ? 'Any' : 'Type to find one'}
        hints={modesLike(modes, typed).slice(0, SHOWN_MODES)}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        onChange={({ currentTarget }) => spell(currentTarget)}
      />
    </>
  );
}
