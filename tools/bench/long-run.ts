import { tidehook, type Play } from '#games';

interface LongRun {
  seed: number;
  play: Play;
  score: number;
}

const SEED = 0;
let made: LongRun | undefined;

/** Three hours of live Tidehook. Playing it takes seconds, so it is played once. */
export function longRun(): LongRun {
  if (made) return made;
  const play = tidehook.longestPlay(SEED);
  return (made = { seed: SEED, play, score: tidehook.rules.replay(SEED, play).score });
}
