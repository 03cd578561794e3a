const RUN = 'run:';

export const runStream = (runId: string): string => RUN + runId;
export const playerStream = (player: string): string => `player:${player}`;
export const gameStream = (game: string): string => `game:${game}`;

export const runIdOf = (stream: string): string => stream.slice(RUN.length);
