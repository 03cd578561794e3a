import type { Game } from '../games/game';

/** Whether no run can begin without a server's `params` or a published mode. */
export const needsServer = ({ paramsRequired, modes }: Game): boolean =>
  paramsRequired === true || modes?.length === 0;
