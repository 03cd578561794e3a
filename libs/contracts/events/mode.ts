import { defineEvent } from './definition';

/** A mode that was published at run time, such as a level. */
export interface ModeRef {
  game: string;
  mode: string;
}

export const modeStream = ({ game, mode }: ModeRef): string => `mode:${game}:${mode}`;
/** Data is kept apart, so that opening a ticket does not read it. Modes with equal data share it. */
export const modeDataStream = (hash: string): string => `mode-data:${hash}`;

/** Each says all that a list shows of its mode. `search` is the key of its `mode` and its `name`. */
type Listed = ModeRef & { v: 1; name: string; search: string; hash?: string };

export const MODE_EVENTS = {
  /** A later one gives it another name or brings it back, and never other data. */
  ModePublished: defineEvent<Listed>({ v: 1 }),
  ModeRetired: defineEvent<Listed>({ v: 1 }),
  /** As text, since rules may depend on the order of its keys. It is too long for broadcasts and followers. */
  ModeDataStored: defineEvent<{ v: 1; json: string }>({ v: 1, secret: ['json'] }),
};
