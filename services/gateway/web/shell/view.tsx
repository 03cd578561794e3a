import { useMutation, useQuery, type UseQueryResult } from '@tanstack/preact-query';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { GameList } from '#client';
import { announce, onChange } from '../../../../libs/kit/browser/changes';
import { byId } from './dom';
import { mount } from './queries';
import { client, explain } from './server';

addEventListener('popstate', announce);
document.addEventListener('visibilitychange', announce);

/** Draws a view now and after every change, so that it need only read what it shows. */
export function show(id: string, view: () => ComponentChildren): void {
  const root = byId(id);
  const draw = (): void => mount(root, view());
  onChange(draw);
  draw();
}

type Params = Record<string, string | undefined>;

/** The page's query, and a way to change it that Back can undo. A `prefix` picks one view's part. */
export function address(prefix = ''): [Params, (change: Params) => void] {
  const url = new URL(location.href);
  const own = [...url.searchParams].filter(([name, value]) => value && name.startsWith(prefix));
  const go = (change: Params): void => {
    for (const [name, value] of Object.entries(change)) {
      if (value) url.searchParams.set(prefix + name, value);
      else url.searchParams.delete(prefix + name);
    }
    if (url.search !== location.search) history.pushState(null, '', url.pathname + url.search);
    announce();
  };
  return [Object.fromEntries(own.map(([name, value]) => [name.slice(prefix.length), value])), go];
}

export function useGames(): UseQueryResult<GameList> {
  return useQuery({ queryKey: ['games'], queryFn: () => client.games(), staleTime: 'static' });
}

/** Draws the component again this often. */
export function useTick(ms: number): void {
  const [, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), ms);
    return () => clearInterval(timer);
  }, [ms]);
}

export function Trouble({ error }: { error: unknown }): VNode | null {
  return error ? <p class="bad">{explain(error)}</p> : null;
}

interface ActProps {
  /** Gets the form's fields, with the pressed button's, and may give words to show. */
  act(fields: Record<string, string>): Promise<string | void>;
  children: ComponentChildren;
}

/** A form that does one thing at a time, and says how it went. */
export function Act({ act, children }: ActProps): VNode {
  const { mutate, isPending, error, data } = useMutation({ mutationFn: act });
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const fields = new FormData(event.target as HTMLFormElement, event.submitter);
    if (!isPending) mutate(Object.fromEntries(fields) as Record<string, string>);
  };
  return (
    <form class="field-row" onSubmit={submit}>
      {children}
      <p class={error ? 'bad' : 'muted'} role="status">
        {isPending ? 'One moment…' : error ? explain(error) : data || null}
      </p>
    </form>
  );
}

/** Gives whether it could. The clipboard is missing over plain HTTP, and may be refused. */
export async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
