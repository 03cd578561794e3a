import type { LoggedEvent, RoundOpened, RoundStandings } from '#contracts';

/** All that a round's events say about it. */
export interface Round {
  opened?: RoundOpened['data'];
  /** The position of its `RoundClosed`. */
  closedAt?: number;
  held: boolean;
  /** The final standings, then each amendment. */
  standings: (RoundStandings & { at: string })[];
}

export const newRound = (): Round => ({ held: false, standings: [] });

export function evolveRound(round: Round, event: LoggedEvent): Round {
  switch (event.type) {
    case 'RoundOpened':
      return { ...round, opened: event.data };
    case 'RoundClosed':
      return { ...round, closedAt: event.position };
    case 'RoundHeld':
      return { ...round, held: true };
    case 'RoundFinalized':
    case 'RoundAmended':
      return { ...round, standings: [...round.standings, { ...event.data, at: event.at }] };
    default:
      throw new Error(`${event.type} is not an event of a round`);
  }
}

export const isFinal = (round: Round): boolean => round.standings.length > 0;

/** It has opened, and can still take a submission. */
export function isUnderWay({ opened, closedAt }: Round, now: number): boolean {
  return opened !== undefined && !closedAt && now < Date.parse(opened.closesAt);
}
