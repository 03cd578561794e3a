import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as games from '#games';
import { prepareRelease, RELEASE_DIR } from './release';

/** `replayboard/games` as the last release has it. */
export function releasedGames(): typeof games {
  prepareRelease();
  return createRequire(__filename)(join(RELEASE_DIR, 'dist/libs/games/index.js'));
}
