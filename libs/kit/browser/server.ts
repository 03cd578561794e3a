import {
  type CallOptions,
  type PlayerClient,
  type ClientErrorCode,
  createPlayerClient,
  ReplayboardError,
} from '#client';

/** For the one server that a page plays on. `useServer` must have been called. */
export let client: PlayerClient;

export function useServer(url: string): void {
  client = createPlayerClient(url);
}

/** A failed call, in words for a player. */
export function explain(error: unknown): string {
  if (!(error instanceof ReplayboardError)) throw error;
  switch (error.code) {
    case 'rate_limited':
      return 'The server has had too many requests from your address.';
    case 'unavailable':
      return 'The server is busy or restarting.';
    case 'verification_pending':
      return 'The server has your run and is still replaying it.';
    case 'unreachable':
    case 'bad_response':
      return 'The server cannot be reached.';
    case 'ticket_expired':
      return 'This run’s ticket has expired, so it can no longer be ranked. A new game gets a new ticket.';
    case 'ticket_used':
      return 'This run has already been posted, perhaps from another tab.';
    case 'player_banned':
      return 'That name is banned from the boards.';
    case 'name_taken':
      return 'That name is taken, or looks too much like one that is.';
    case 'no_attempts_left':
      return 'You have no attempts left in this round.';
    case 'run_rejected':
      return `The game’s rules rejected this run: ${error.message}`;
    default:
      return error.message;
  }
}

export function explainRetry(error: ReplayboardError, pauseMs: number): string {
  return `${explain(error)} Trying again in ${Math.ceil(pauseMs / 1000)} s.`;
}

export function hasCode(error: unknown, ...codes: ClientErrorCode[]): boolean {
  return error instanceof ReplayboardError && codes.includes(error.code);
}

/** Gives undefined in place of a `not_found` error. */
export async function ifFound<T>(call: Promise<T>): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    if (hasCode(error, 'not_found')) return undefined;
    throw error;
  }
}

/** For a call that a page cannot do without. It outlasts a rate limit's minute. */
export function patiently(onWait: (reason: string) => void): CallOptions {
  return { retryForMs: 75_000, onRetry: (error, pauseMs) => onWait(explainRetry(error, pauseMs)) };
}
