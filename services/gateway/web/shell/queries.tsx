import { QueryClient, QueryClientProvider } from '@tanstack/preact-query';
import { type ComponentChild, render } from 'preact';
import { ReplayboardError } from '#client';

/** What a page has read from the server. An answer is read again when its tab comes back into view. */
export const queries = new QueryClient({
  defaultOptions: {
    queries: {
      // A browser that calls itself offline still reaches a server on its own machine.
      networkMode: 'always',
      retry: false,
      refetchInterval: ({ state: { error } }) =>
        error instanceof ReplayboardError && error.retryable && (error.retryAfterMs ?? 2000),
    },
    mutations: { networkMode: 'always' },
  },
});

/** Shows `view` in `root`, in place of what an earlier call put there. */
export function mount(root: Element, view: ComponentChild): void {
  render(<QueryClientProvider client={queries}>{view}</QueryClientProvider>, root);
}
