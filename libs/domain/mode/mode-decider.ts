import { isDeepStrictEqual } from 'node:util';
import {
  accept,
  modeDataStream,
  modeStream,
  refuse,
  type FoundMode,
  type ModeRef,
} from '#contracts';
import { searchKey, unaccented } from '#names';
import { NOTHING_TO_DO, type Decider, type Decision, type NewEvent } from '../decider';

export interface ModeState {
  /** Unless it has never been published. */
  found?: FoundMode;
  /** Its data or, before it is published, the same data of another mode. */
  json?: string;
}

/** `isShipped` says that the game's own list has the mode. */
export type ModeCommand = ModeRef & { isShipped: boolean } & (Publish | { action: 'retire' });

interface Publish {
  action: 'publish';
  name?: string;
  data?: { json: string; hash: string };
}

export function streamsOfMode({ found }: ModeState, command: ModeCommand): string[] {
  const hash = command.action === 'publish' && command.data && (found ?? command.data).hash;
  return [modeStream(command), ...(hash ? [modeDataStream(hash)] : [])];
}

export const modeDecider: Decider<ModeState, ModeCommand> = {
  initial: () => ({}),

  evolve(state, { type, data }) {
    if (type === 'ModeDataStored') {
      // The data of a mode that is published already is read last, and takes the place of any other.
      state.json = data.json;
    } else if (type === 'ModePublished' || type === 'ModeRetired') {
      const { mode, name, hash } = data;
      state.found = { mode, name, retired: type === 'ModeRetired', hash, published: true };
    }
    return state;
  },

  decide(state, command) {
    const decision =
      command.action === 'publish' ? publish(state, command) : retire(state, command);
    // A studio may go on sending what it published before its game shipped with the mode.
    const isRepeat = command.action === 'publish' && decision.ok && decision.value.length === 0;
    if (!command.isShipped || isRepeat) return decision;
    const why = `${command.game} ships with this mode, so only its own list can change it.`;
    return refuse('conflict', why);
  },
};

function retire({ found }: ModeState, ref: ModeRef): Decision {
  if (!found) return refuse('not_found', `${ref.game} has no mode ${JSON.stringify(ref.mode)}.`);
  return found.retired ? NOTHING_TO_DO : accept([listing('ModeRetired', ref, found)]);
}

function publish({ found, json }: ModeState, command: ModeRef & Publish): Decision {
  const { data, name = found?.name ?? command.mode } = command;
  if (found) {
    const isSame =
      found.hash === data?.hash ||
      // Many languages print an object's keys in any order.
      (found.hash && data && isDeepStrictEqual(JSON.parse(json!), JSON.parse(data.json)));
    if (!isSame)
      return refuse(
        'conflict',
        'This mode has other data, on which its scores depend. Send the same data, or publish a new mode.',
      );
    if (name === found.name && !found.retired) return NOTHING_TO_DO;
    return accept([listing('ModePublished', command, { name, hash: found.hash })]);
  }
  const published = listing('ModePublished', command, { name, hash: data?.hash });
  if (!data || json !== undefined) return accept([published]);
  const stream = modeDataStream(data.hash);
  return accept([{ stream, type: 'ModeDataStored', data: { v: 1, json: data.json } }, published]);
}

function listing(
  type: 'ModePublished' | 'ModeRetired',
  { game, mode }: ModeRef,
  { name, hash }: Pick<FoundMode, 'name' | 'hash'>,
): NewEvent {
  const search = modeSearchKey(`${mode} ${name}`);
  return {
    stream: modeStream({ game, mode }),
    type,
    data: { v: 1, game, mode, name, search, hash },
  };
}

export const modeSearchKey = (text: string): string => searchKey(unaccented(text));
