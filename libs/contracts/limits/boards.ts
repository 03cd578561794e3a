/** What one leaderboard replica holds and waits for. */
export const BOARD_LIMITS = {} as const;
