import { accept, type Justification, type LoggedEvent, type PlayerEvent } from '#contracts';
import { NOTHING_TO_DO, type Decision } from './decision';

export interface PlayerCommand extends Justification {
  action: 'ban' | 'unban';
  name: string;
  player: string;
}

export function isBanned(history: readonly LoggedEvent[]): boolean {
  return history.at(-1)?.type === 'PlayerBanned';
}

export function decidePlayer(banned: boolean, command: PlayerCommand): Decision<PlayerEvent> {
  const { action, actor, reason, name, player } = command;
  if (banned === (action === 'ban')) return NOTHING_TO_DO;
  const data = { v: 1, actor, reason, name, player } as const;
  return accept({ type: banned ? 'PlayerUnbanned' : 'PlayerBanned', data });
}
