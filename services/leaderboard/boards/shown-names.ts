import { randomInt } from 'node:crypto';
import type { NameFilter } from '#names';
import { withRoom } from '../index/index';

/** So that nobody can prepare a name that passes for another. */
const SALT = randomInt(2 ** 31);

/** Judging a name takes far longer than printing its row, so this remembers those that have passed. */
export class ShownNames {
  /** By player, a hash of the name that passed last. So a rename or another spelling is judged anew. */
  private passed = new Uint32Array(64);

  constructor(readonly filter: NameFilter) {}

  /** `key` is that of the player with this number. */
  of(player: number, key: string, name: string): string {
    const hash = hashOf(name);
    if (this.passed[player] === hash) return name;
    if (this.filter.refuses(name)) return this.filter.shown(key, name);
    this.passed = withRoom(this.passed, player + 1);
    this.passed[player] = hash;
    return name;
  }
}

/** Never 0. */
function hashOf(name: string): number {
  let hash = SALT;
  for (let at = 0; at < name.length; at++) {
    hash = Math.imul(hash ^ name.charCodeAt(at), 0x5bd1e995);
    hash ^= hash >>> 15;
  }
  return hash >>> 0 || 1;
}
