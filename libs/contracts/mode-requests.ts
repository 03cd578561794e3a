import type { Cause } from './cause';
import type { ModeList, ModeQuery, ModeSummary } from './dto/modes.dto';
import { refuse, type Answer, type Refusal } from './errors';
import type { ModeRef } from './events/mode';
import { GAME_LIMITS } from './limits';

/** `hash` is that of its data, if it has any. A mode that its game ships with is not `published`. */
export type FoundMode = ModeSummary & { hash?: string; published: boolean };

export function noSuchMode(game: string, mode: string): Refusal {
  const fault = `mode ${JSON.stringify(mode.slice(0, GAME_LIMITS.modeLength))} is not among the modes of ${game}`;
  return refuse('invalid_request', `${fault}; /api/games/${game}/modes lists them`);
}

export interface ModeRequests {
  /** `json` is the mode's data. */
  'run-ticket.publish-mode': {
    body: Cause & ModeRef & { name?: string; json?: string };
    reply: Answer<ModeSummary & { created: boolean }>;
  };
  'run-ticket.retire-mode': { body: Cause & ModeRef; reply: Answer<ModeSummary> };
  /** Retired ones too. */
  'run-ticket.find-modes': { body: ModeRef[]; reply: (FoundMode | null)[] };
  'run-ticket.list-modes': {
    body: Omit<ModeQuery, 'cursor' | 'mode'> & { game: string; after?: number };
    reply: ModeList;
  };
  /** JSON text, by its hash. */
  'run-ticket.mode-data': { body: string; reply: string | null };
}
