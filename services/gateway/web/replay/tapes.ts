import type { AdminReplay } from '#client';
import { SurgeTape } from './surge-tape';
import type { Tape } from './tape';
import { TidehookTape } from './tidehook-tape';

/** By game, then rules version. A run is never shown under rules other than its own. */
export const TAPES: Record<
  string,
  Record<number, new (replay: AdminReplay, screen: HTMLElement) => Tape>
> = {
  surge: { 1: SurgeTape },
  tidehook: { 1: TidehookTape },
};
